#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "base/error.hpp"
#include "render/choice.hpp"

namespace offstage::jobs {

class FrameWorker;
class Stats;

struct TaskFailure {
  std::int64_t index = 0;
  Error error;
};

/// Threads with a FrameWorker each, kept warm from one run to the next. One thread at a time gives them work.
class Workers {
 public:
  using Work = std::function<void(FrameWorker& worker, std::int64_t index)>;

  /// Threads start when there are tasks for them, and never number more than `max`.
  Workers(const render::Choice& choice, int max, Stats* stats = nullptr);
  /// The calling thread as the only worker, for a task that has tasks of its own. The worker outlives it.
  explicit Workers(FrameWorker& own);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  int max() const;

  /// Has one worker start its renderer now, while the caller loads what it will draw.
  void warm_up();

  /// Does `work` for each index below `count`, and waits. Each worker's indices rise. No task starts after one has
  /// failed, but all before it finish, so the failure returned is the first in task order whatever the timing.
  /// With fewer tasks than workers, each task has a share of the spare cores.
  std::optional<TaskFailure> run(std::int64_t count, const Work& work);

  /// The same, but it throws the failure.
  void run_all(std::int64_t count, const Work& work);
  /// Does one task, and throws its failure.
  void run_one(const std::function<void(FrameWorker& worker)>& work);

 private:
  class State;
  std::unique_ptr<State> state_;
  FrameWorker* own_ = nullptr;  ///< There is this or the state.
};

}  // namespace offstage::jobs
