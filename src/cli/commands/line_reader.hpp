#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace offstage::cli {

/// The lines of standard input, each as soon as it has come.
class LineReader {
 public:
  /// Of a longer line, only `max_kept` bytes are kept.
  explicit LineReader(std::size_t max_kept) : max_kept_(max_kept) {}
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  /// Nothing once the input has ended, or nobody is left to read standard output.
  std::optional<std::string> next();

 private:
  void fill();

  std::size_t max_kept_;
  std::array<char, 65'536> block_{};
  std::string_view unread_;  ///< Within the block.
  bool has_ended_ = false;
};

}  // namespace offstage::cli
