#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/io/files.hpp"
#include "base/io/spool.hpp"

namespace offstage::image {

/// A run of the ffmpeg on the PATH, with no shell, which is stopped if it is not finished. Failing is the machine's
/// fault, and is told in ffmpeg's words.
class Ffmpeg {
 public:
  /// What `arguments` call the bytes that are fed, and `output`. No name of the user's is ever among them.
  static constexpr const char* input_name = "pipe:0";
  static constexpr const char* output_name = "file:/proc/self/fd/1";

  Ffmpeg(std::vector<std::string> arguments, const Spool& output, const std::filesystem::path& folder);
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;
  ~Ffmpeg();

  void feed(ByteView bytes);
  /// Waits until the output is whole.
  void finish();

 private:
  /// Returns the wait status.
  int wait_for_end();
  [[noreturn]] void fail(int status) const;

  Spool messages_;
  Descriptor input_;
  pid_t process_ = 0;
};

}  // namespace offstage::image
