#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/codec/encode.hpp"

namespace offstage::jobs {

/// By the ending, in any letter case. An unknown one is bad input.
image::Format format_of(std::string_view pattern);

constexpr bool is_size_name(std::string_view placeholder) { return placeholder == "width" || placeholder == "height"; }

/// What an output pattern's placeholders stand for.
struct OutputValues {
  std::string_view name;
  std::int64_t frame = 0;
  std::string_view folder;
  std::int64_t row = 1;
  std::span<const std::string> variables;  ///< One for each of the pattern's.
  std::string_view sprite;
  std::string_view ending;  ///< Without its dot.
};

/// A path with placeholders, such as `out/{name}/{frame:04}.png`. `{{` and `}}` are braces.
class OutputPattern {
 public:
  /// An unknown ending or a stray brace is bad input.
  explicit OutputPattern(std::string text);
  /// Standard output, where every picture has the path `-`.
  static OutputPattern stream(image::Format format);
  /// A stream that is one file, such as the reply to a request.
  static OutputPattern one_file_stream(image::Format format);

  bool is_stream() const { return text_ == "-"; }
  /// Of a stream. If not, still pictures follow one another.
  bool is_one_file() const { return is_one_file_; }

  const std::string& text() const { return text_; }
  image::Format format() const { return format_; }
  bool has_placeholders() const { return pieces_.size() > 1; }
  bool has_frame() const { return has(Piece::Kind::frame); }
  bool has_sprite() const { return has(Piece::Kind::sprite); }
  bool has_size() const { return std::ranges::any_of(variables_, is_size_name); }
  /// The folder before the first placeholder, with its slash. Empty for the current one.
  const std::string& folder() const { return folder_; }
  /// The placeholders that are not built in.
  std::span<const std::string> variables() const { return variables_; }
  static std::span<const std::string_view> built_in_names();

  /// Whether a file has the ending, and lies where values could put it.
  bool may_give(const std::filesystem::path& file) const;

  /// Values that lead out of folder(), or make a name that no file can have, are bad input.
  std::filesystem::path path_for(const OutputValues& values) const;

 private:
  struct Piece {
    enum class Kind : std::uint8_t { name, dir, frame, row, sprite, ext, variable, literal };

    Kind kind = Kind::literal;
    std::string literal;
    int digits = 0;
    std::size_t variable = 0;
  };

  OutputPattern() = default;

  Piece placeholder(std::string_view inside);
  void split();
  bool has(Piece::Kind kind) const;
  std::string filled(const OutputValues& values) const;
  void check_value(std::string_view name, std::string_view value, int digits, bool is_alone) const;

  std::string text_;
  image::Format format_ = image::Format::png;
  bool is_one_file_ = false;
  std::string folder_;
  std::vector<Piece> pieces_;  ///< What follows the folder: a literal first, last and between each two placeholders.
  std::vector<std::string> variables_;
};

}  // namespace offstage::jobs
