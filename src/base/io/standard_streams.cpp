#include "base/io/standard_streams.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <system_error>

#include "base/io/files.hpp"
#include "base/limits.hpp"

namespace offstage {
namespace {

Error unwritable(int cause) {
  return machine_fault("cannot write to standard output: {}", std::generic_category().message(cause));
}

/// After a read or a write has failed. The parent may have made the stream non-blocking, and then this waits for it.
bool can_try_again(pollfd stream) {
  if (errno != EAGAIN) return errno == EINTR;
  return poll(&stream, 1, -1) >= 0 || errno == EINTR;
}

}  // namespace

bool can_be_read_only_once(const std::filesystem::path& path) {
  std::error_code absent;
  return is_standard_stream(path) || std::filesystem::is_other(path, absent);
}

Bytes read_input(const std::filesystem::path& path) {
  if (!is_standard_stream(path)) return read_file(path);
  const Place place{.file = input_label(path)};
  Bytes bytes;
  std::array<std::uint8_t, 65'536> block{};
  while (const ssize_t count = read(STDIN_FILENO, block.data(), block.size())) {
    if (count > 0) {
      if (const std::size_t size = bytes.size() + static_cast<std::size_t>(count); size > limits::piped_bytes) {
        throw bad_input("cannot read: {} bytes is over the limit of {}", size, limits::piped_bytes).at(place);
      }
      bytes.insert(bytes.end(), block.begin(), block.begin() + count);
    } else if (!can_try_again({STDIN_FILENO, POLLIN, 0})) {
      throw bad_input("cannot read: {}", std::generic_category().message(errno)).at(place);
    }
  }
  return bytes;
}

void write_standard_output(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    } else if (!can_try_again({STDOUT_FILENO, POLLOUT, 0})) {
      // Some parents connect a socket, which is reset if it is closed with bytes unread.
      throw unwritable(errno == ECONNRESET ? EPIPE : errno);
    }
  }
}

bool is_closed_pipe(const Error& error) { return error.diagnostics() == unwritable(EPIPE).diagnostics(); }

}  // namespace offstage
