#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "image/encode.hpp"

namespace offstage::jobs {

/// What an output pattern's placeholders stand for.
struct OutputValues {
  std::string_view name;
  std::int64_t frame = 0;
};

/// A path with placeholders, such as `out/{name}/{frame:04}.png`. `{{` and `}}` are braces.
class OutputPattern {
 public:
  /// An unknown placeholder or ending, or a stray brace, is bad input.
  explicit OutputPattern(std::string text);

  const std::string& text() const { return text_; }
  image::Format format() const { return format_; }
  bool has_frame() const;

  /// Values that lead out of the folder before the first placeholder are bad input.
  std::filesystem::path path_for(const OutputValues& values) const;

 private:
  struct Piece {
    enum class Kind : std::uint8_t { literal, name, frame };

    Kind kind = Kind::literal;
    std::string literal;
    int digits = 0;
  };

  Piece placeholder(std::string_view inside) const;
  void split();

  std::string text_;
  image::Format format_ = image::Format::png;
  std::string folder_;         ///< Up to the last slash before the first placeholder.
  std::vector<Piece> pieces_;  ///< What follows it.
};

}  // namespace offstage::jobs
