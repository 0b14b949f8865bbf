#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "base/error.hpp"
#include "jobs/run/workers.hpp"

namespace offstage::jobs {

/// Hands jobs to workers as they come. It prefers the same few workers, so that a light load keeps their caches warm
/// and the others never start a renderer.
class Dispatcher {
 public:
  /// Its argument stands for the one worker that it runs on.
  using Job = std::function<void(Workers& own)>;

  /// Starts a renderer, and throws if it cannot. It has the workers to itself while it lives.
  explicit Dispatcher(Workers& workers);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  ~Dispatcher();

  /// Waits while an earlier job has not begun. Once a job has thrown, this throws the same.
  void submit(Job job);
  /// Waits for every job, and throws as submit() does.
  void finish();

 private:
  void work(FrameWorker& worker, std::int64_t rank);
  void close();

  std::mutex mutex_;  ///< Guards all but the thread.
  std::condition_variable changed_;
  Job waiting_;
  std::set<std::int64_t> idle_ranks_;
  bool is_closing_ = false;
  std::optional<Error> failure_;
  std::thread runner_;
};

}  // namespace offstage::jobs
