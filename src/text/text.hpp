#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "text/font/font.hpp"
#include "text/segments.hpp"

// What is to be set. Lengths are in pixels.
namespace offstage::text {

/// Characters of one style. It points to strings that the caller keeps.
struct Span {
  std::string_view text;
  std::shared_ptr<const FaceList> faces;
  double size = 16;  ///< Of the em.
  double letter_spacing = 0;
  std::string_view language;
  Settings features{};
  bool is_marked = false;  ///< The block tells where it lies, for lines and highlights.
};

struct Text {
  std::vector<Span> spans;  ///< At least one.
  Direction direction = Direction::automatic;
  std::optional<double> line_height;  ///< In ems; without it, the fonts' own.
  bool keeps_words = false;           ///< Lines do not end between Chinese, Japanese or Korean letters.
};

enum class Align : std::uint8_t { start, center, end, left, right };

/// The room that a text is set in. A side that is not given follows the text.
struct Frame {
  std::optional<double> width;
  std::optional<double> height;
  double widest = HUGE_VAL;  ///< Where lines wrap if there is no `width`. At 0, only between words.
  Align align = Align::start;
  double share_above = 0;  ///< Of the spare height.
  std::size_t max_lines = SIZE_MAX;
  double min_scale = 1;      ///< How far the text may shrink to fit.
  double scale_step = 1;     ///< It shrinks by a whole number of these, or to the least.
  bool y_is_up = false;      ///< The box's origin is its bottom-left corner.
  bool is_balanced = false;  ///< Each paragraph wraps at the narrowest width that gives it no more lines.

  double wrap_width() const { return width.value_or(widest); }

  friend bool operator==(const Frame&, const Frame&) = default;
};

}  // namespace offstage::text
