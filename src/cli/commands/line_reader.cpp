#include "cli/commands/line_reader.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/error.hpp"

namespace offstage::cli {

std::optional<std::string> LineReader::next() {
  std::string line;
  while (!has_ended_) {
    const std::size_t end = unread_.find('\n');
    line += unread_.substr(0, std::min(end, max_kept_ - line.size()));
    if (end != std::string_view::npos) {
      unread_.remove_prefix(end + 1);
      return line;
    }
    fill();
  }
  return line.empty() ? std::nullopt : std::optional(std::move(line));
}

void LineReader::fill() {
  unread_ = {};
  // With no events asked for, only a hang-up is told.
  std::array<pollfd, 2> streams{{{STDIN_FILENO, POLLIN, 0}, {STDOUT_FILENO, 0, 0}}};
  ssize_t count = poll(streams.data(), streams.size(), -1);
  if (count > 0) count = streams[1].revents != 0 ? 0 : read(STDIN_FILENO, block_.data(), block_.size());
  if (count >= 0) {
    unread_ = {block_.data(), static_cast<std::size_t>(count)};
    has_ended_ = count == 0;
  } else if (errno != EINTR && errno != EAGAIN) {
    throw bad_input("cannot read standard input: {}", std::generic_category().message(errno));
  }
}

}  // namespace offstage::cli
