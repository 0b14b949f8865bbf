#include "image/codec/movie/ffmpeg.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::image {

Ffmpeg::Ffmpeg(std::vector<std::string> arguments, const Spool& output, const std::filesystem::path& folder)
    : messages_(folder) {
  const auto cannot_start = [](int cause) {
    return machine_fault("cannot start ffmpeg, which writes MP4 and WebM: {}{}", std::generic_category().message(cause),
                         cause == ENOENT ? "; install the package ffmpeg, or put it on the PATH" : "");
  };
  // Unlike a pipe, a socket can be written to without the risk of SIGPIPE, which is not a library's to ignore.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw cannot_start(errno);
  input_ = Descriptor(ends[0]);
  const Descriptor their_end(ends[1]);

  arguments.insert(arguments.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error", "-y"});
  std::vector<char*> list(arguments.size() + 1);
  std::ranges::transform(arguments, list.begin(), [](std::string& argument) { return argument.data(); });
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, their_end.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, output.descriptor().number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, messages_.descriptor().number(), STDERR_FILENO);
  const int cause = posix_spawnp(&process_, "ffmpeg", &streams, nullptr, list.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (cause != 0) throw cannot_start(cause);
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  wait_for_end();
}

void Ffmpeg::feed(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(input_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) fail(wait_for_end());
    if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void Ffmpeg::finish() {
  const int status = wait_for_end();
  // Some versions exit with 0 after failing to write the file's end, and say so only in words.
  std::string words;
  messages_.read([&](ByteView part) { words = as_text(part); });
  if (status != 0 || words.find("Error") != std::string::npos) fail(status);
}

int Ffmpeg::wait_for_end() {
  // A fork elsewhere in the program may hold a copy of the socket, so closing it would not do.
  shutdown(input_.number(), SHUT_WR);
  int status = 0;
  while (process_ != 0 && waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  return status;
}

void Ffmpeg::fail(int status) const {
  constexpr std::size_t max_bytes = 1000;
  std::string words;
  messages_.read([&](ByteView part) { words += as_text(part).substr(0, max_bytes - words.size()); });
  words = std::string(trimmed(words));
  for (std::size_t at = words.find('\n'); at != std::string::npos; at = words.find('\n', at))
    words.replace(at, 1, "; ");
  if (WIFSIGNALED(status)) throw machine_fault("ffmpeg was ended by signal {}", WTERMSIG(status));
  throw machine_fault("ffmpeg failed with exit status {}: {}", WEXITSTATUS(status),
                      words.empty() ? "it gave no cause" : words);
}

}  // namespace offstage::image
