#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace offstage::cli {

/// `[######------] 30/60, 4 s left`, in fewer than `columns` characters.
std::string progress_line(std::int64_t done, std::int64_t total, double seconds_left, int columns);

/// Shows a run's progress on standard error, if that is a terminal, and leaves nothing behind.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(std::int64_t done, std::int64_t total);

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool shown_ = false;
  Clock::time_point first_done_;
  Clock::time_point last_shown_;
};

}  // namespace offstage::cli
