#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry/glyph_run.hpp"
#include "text/paragraph.hpp"

namespace offstage::text {

/// A text as it is drawn, in the space of its box.
struct Block {
  /// The glyphs of one span on one line, or one layer of a colour glyph.
  struct Shape {
    std::shared_ptr<const GlyphRun> glyphs;
    std::size_t span = 0;
    std::optional<Color> color;  ///< Without it, the span's.
  };
  struct Picture {
    std::shared_ptr<const image::Picture> picture;
    PixelRect region;
    Rect box;                         ///< Not empty.
    std::optional<std::size_t> span;  ///< Whose colour multiplies it. An emoji has none.
  };

  Vec2 size;    ///< Of the box.
  Vec2 needed;  ///< By the lines.
  bool overflows = false;
  bool has_ellipsis = false;
  char32_t missing_ending = 0;  ///< A hyphen or an ellipsis that no font has.
  std::vector<Shape> shapes;
  std::vector<Picture> pictures;

  /// Round all its glyphs, once they are transformed.
  Rect ink_bounds(const Affine& transform) const;
  /// About how much memory it holds.
  std::size_t bytes() const;
};

Block set_block(const Text& text, const Frame& frame);

}  // namespace offstage::text
