#include "cli/output/progress_bar.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace offstage::cli {
namespace {

std::string duration_text(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

int terminal_columns() {
  constexpr int usual = 80;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual;
}

bool terminal_can_redraw() {
  const char* const kind = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): nothing sets a variable by now.
  return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void replace_line(const std::string& line) { std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), stderr); }

}  // namespace

std::string progress_line(std::int64_t done, std::int64_t total, double seconds_left, int columns) {
  constexpr std::int64_t cells = 30;
  const std::int64_t filled = cells * done / total;
  const std::string words = fmt::format("{}/{}, {} left", done, total, duration_text(seconds_left));
  const std::string whole = fmt::format("[{:#<{}}{:-<{}}] {}", "", filled, "", cells - filled, words);
  return std::ssize(whole) < columns ? whole : words.substr(0, static_cast<std::size_t>(std::max(0, columns - 1)));
}

ProgressBar::ProgressBar() : enabled_(terminal_can_redraw()) {}

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::update(std::int64_t done, std::int64_t total) {
  constexpr std::chrono::milliseconds interval{100};
  if (!enabled_ || done == total) return;
  const Clock::time_point now = Clock::now();
  // The first picture pays for starting GL, so the pace is taken from its end.
  if (done == 1) {
    first_done_ = now;
    return;
  }
  if (shown_ && now - last_shown_ < interval) return;

  const double pace = std::chrono::duration<double>(now - first_done_).count() / static_cast<double>(done - 1);
  replace_line(progress_line(done, total, pace * static_cast<double>(total - done), terminal_columns()));
  shown_ = true;
  last_shown_ = now;
}

}  // namespace offstage::cli
