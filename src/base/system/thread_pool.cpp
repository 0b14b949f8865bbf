#include "base/system/thread_pool.hpp"
#include "base/system/thread_start.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace offstage {

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  work_came_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::for_each(int count, int max_threads, const Part& part) {
  const int threads = std::min({count, max_threads, size_});
  if (threads <= 1) {
    for (int index = 0; index < count; ++index) part(index, 0);
    return;
  }
  start_helpers(threads - 1);
  std::unique_lock lock(mutex_);
  part_ = &part;
  count_ = count;
  invited_ = threads;
  next_ = 0;
  ++round_;
  lock.unlock();
  work_came_.notify_all();
  take_parts(0);

  lock.lock();
  helpers_left_.wait(lock, [&] { return working_ == 0; });
  part_ = nullptr;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::start_helpers(int wanted) {
  try {
    while (std::ssize(helpers_) < wanted) {
      move_to_another_core(
          helpers_.emplace_back(&ThreadPool::help, this, static_cast<int>(helpers_.size()) + 1).native_handle());
    }
  } catch (const std::system_error&) {
    return;  // Fewer threads make the same picture.
  }
}

void ThreadPool::help(int thread) {
  std::unique_lock lock(mutex_);
  for (std::uint64_t last_round = 0;; last_round = round_) {
    work_came_.wait(lock, [&] { return is_closing_ || (round_ != last_round && part_ != nullptr); });
    if (is_closing_) return;
    if (thread >= invited_) continue;
    ++working_;
    lock.unlock();
    take_parts(thread);
    lock.lock();
    if (--working_ == 0) helpers_left_.notify_one();
  }
}

void ThreadPool::take_parts(int thread) {
  for (int index = next_++; index < count_; index = next_++) {
    try {
      (*part_)(index, thread);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_ || index < failed_index_) {
        failure_ = std::current_exception();
        failed_index_ = index;
      }
      next_ = count_;  // Earlier parts have all been taken.
    }
  }
}

}  // namespace offstage
