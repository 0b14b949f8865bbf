#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace offstage {

/// Shares the parts of one picture between its owner's thread and some helpers, which start on first need.
class ThreadPool {
 public:
  /// `thread` is below size(), and tells whose buffers to use.
  using Part = std::function<void(int index, int thread)>;

  explicit ThreadPool(int threads = 1) : size_(threads) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int size() const { return size_; }
  void resize(int threads) { size_ = threads; }

  /// Does each part below `count` on up to `max_threads`, and waits. It throws what the earliest part threw.
  void for_each(int count, int max_threads, const Part& part);

 private:
  void start_helpers(int wanted);
  void help(int thread);
  void take_parts(int thread);

  int size_;
  std::vector<std::thread> helpers_;
  std::atomic<int> next_ = 0;

  std::mutex mutex_;  ///< Guards what follows.
  std::condition_variable work_came_;
  std::condition_variable helpers_left_;
  const Part* part_ = nullptr;  ///< Null when helpers may not join.
  int count_ = 0;
  int invited_ = 0;
  int working_ = 0;
  std::uint64_t round_ = 0;
  bool is_closing_ = false;
  std::exception_ptr failure_;
  int failed_index_ = 0;
};

}  // namespace offstage
