#include "jobs/run/workers.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/system/memory.hpp"
#include "base/system/thread_start.hpp"
#include "jobs/failure.hpp"
#include "jobs/run/cores.hpp"
#include "jobs/run/frame_worker.hpp"

namespace offstage::jobs {

class Workers::State {
 public:
  State(const render::Choice& choice, int max, Stats* stats) : choice_(choice), max_(max), stats_(stats) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    work_arrived_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  int max() const { return max_; }

  void start_threads(std::int64_t wanted, bool warm) {
    try {
      while (std::ssize(threads_) < std::min<std::int64_t>(wanted, max_)) {
        std::thread& thread = threads_.emplace_back([this, warm] { serve(warm); });
        if (warm) move_to_another_core(thread.native_handle());
      }
    } catch (const std::system_error& error) {
      // Fewer workers make the same files.
      if (threads_.empty())
        throw machine_fault("cannot start a thread: {}{}", error.code().message(), memory_limit_hint());
    }
  }

  std::optional<TaskFailure> run(std::int64_t count, const Work& work) {
    start_threads(count, false);
    std::unique_lock lock(mutex_);
    round_ = {.work = &work,
              .end = count,
              .threads = static_cast<int>(std::max<std::int64_t>(1, cores_ / std::max<std::int64_t>(count, 1)))};
    work_arrived_.notify_all();
    work_ended_.wait(lock, [&] { return !round_.has_tasks() && round_.running == 0; });

    const Round ended = std::exchange(round_, {});
    if (!ended.failure) return std::nullopt;
    try {
      std::rethrow_exception(ended.failure);
    } catch (...) {
      return TaskFailure{ended.end, current_error()};
    }
  }

 private:
  struct Round {
    const Work* work = nullptr;
    std::int64_t next = 0;
    std::int64_t end = 0;  ///< The number of tasks, or the index of the earliest that failed.
    int threads = 1;       ///< For each task.
    int running = 0;
    std::exception_ptr failure;

    bool has_tasks() const { return next < end; }
  };

  void serve(bool warm) {
    std::optional<FrameWorker> worker;
    // If this fails, so does the first task, which reports it.
    if (warm) attempt(worker, [](FrameWorker& fresh, std::int64_t) { fresh.warm_up(); }, 0, 1);

    std::unique_lock lock(mutex_);
    while (true) {
      work_arrived_.wait(lock, [&] { return closing_ || round_.has_tasks(); });
      if (closing_) return;
      const std::int64_t index = round_.next++;
      const Work& work = *round_.work;
      const int threads = round_.threads;
      ++round_.running;
      lock.unlock();
      std::exception_ptr failure = attempt(worker, work, index, threads);
      lock.lock();
      --round_.running;
      if (failure && index < round_.end) {
        round_.end = index;
        round_.failure = std::move(failure);
      }
      if (!round_.has_tasks()) work_ended_.notify_one();
    }
  }

  std::exception_ptr attempt(std::optional<FrameWorker>& worker, const Work& work, std::int64_t index,
                             int threads) const noexcept {
    try {
      if (!worker) worker.emplace(choice_, stats_);
      worker->use_threads(threads);
      work(*worker, index);
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  render::Choice choice_;
  int max_;
  int cores_ = max_ > 1 ? std::min(max_, allowed_cores()) : 1;
  Stats* stats_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;  ///< Guards what follows.
  std::condition_variable work_arrived_;
  std::condition_variable work_ended_;
  Round round_;
  bool closing_ = false;
};

Workers::Workers(const render::Choice& choice, int max, Stats* stats)
    : state_(std::make_unique<State>(choice, std::max(1, max), stats)) {}

Workers::Workers(FrameWorker& own) : own_(&own) {}

Workers::~Workers() = default;

int Workers::max() const { return state_ ? state_->max() : 1; }

void Workers::warm_up() {
  if (state_) state_->start_threads(1, true);
}

std::optional<TaskFailure> Workers::run(std::int64_t count, const Work& work) {
  if (state_) return state_->run(count, work);
  for (std::int64_t index = 0; index < count; ++index) {
    try {
      work(*own_, index);
    } catch (...) {
      return TaskFailure{index, current_error()};
    }
  }
  return std::nullopt;
}

void Workers::run_all(std::int64_t count, const Work& work) {
  if (const std::optional<TaskFailure> failure = run(count, work)) throw Error(failure->error);
}

void Workers::run_one(const std::function<void(FrameWorker& worker)>& work) {
  run_all(1, [&](FrameWorker& worker, std::int64_t) { work(worker); });
}

}  // namespace offstage::jobs
