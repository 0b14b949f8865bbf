#pragma once

#include <memory>
#include <optional>
#include <string>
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
    Rect box;  ///< Not empty.
    std::size_t span = 0;
    bool is_tinted = false;  ///< Its span's colour multiplies it. An emoji is not.
  };
  /// An unbroken stretch of a marked span on one line, by the metrics of the span's first font.
  struct Band {
    std::size_t span = 0;
    Rect whole;
    Rect underline;
    Rect strike;
  };

  Vec2 size;    ///< Of the box.
  Vec2 needed;  ///< By the lines.
  bool overflows = false;
  bool has_ellipsis = false;
  char32_t missing_ending = 0;  ///< A hyphen or an ellipsis that no font has.
  double baseline = 0;          ///< Of the first line, from the top.
  std::vector<Shape> shapes;
  std::vector<Picture> pictures;
  std::vector<Band> bands;

  /// Round all its glyphs, once they are transformed.
  Rect ink_bounds(const Affine& transform) const;
  /// About how much memory it holds.
  std::size_t bytes() const;
};

Block set_block(const Text& text, const Frame& frame);

/// The lines of a block, with y down from the top of its box.
struct Transcript {
  struct Row {
    std::string text;  ///< In the order of reading, with any hyphen or ellipsis that ends it.
    Rect box;
    double baseline = 0;
  };

  std::vector<Row> rows;
  double scale = 1;  ///< By which it has shrunk.
};

Transcript transcribe(const Text& text, const Frame& frame);

}  // namespace offstage::text
