#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "geometry/color.hpp"
#include "geometry/path.hpp"
#include "image/picture.hpp"

// All that wrapping and alignment know of a font. Lengths are in ems, from a point on the baseline, with y down.
namespace offstage::text {

/// A value for an OpenType feature or axis.
struct Setting {
  std::uint32_t tag = 0;
  double value = 0;

  friend bool operator==(const Setting&, const Setting&) = default;
};
using Settings = std::vector<Setting>;

/// A line along the letters.
struct Rule {
  double top = 0;
  double thickness = 0;
};

/// Characters of one script, direction and face.
struct Run {
  std::u32string_view paragraph;  ///< Letters join to their neighbours outside the run.
  std::size_t begin = 0;
  std::size_t end = 0;
  bool right_to_left = false;
  std::uint32_t script = 0;  ///< An ISO 15924 tag.
  std::string_view language;
  bool has_ligatures = true;
  std::span<const std::size_t> seams;  ///< Characters that start a new span, which no ligature may cross.
  std::span<const Setting> features;
};

struct Glyph {
  static constexpr std::uint32_t missing = 0;

  std::uint32_t id = missing;
  std::size_t character = 0;  ///< The first in the paragraph of those that it stands for.
  double advance = 0;
  Vec2 offset;
};

/// What a glyph looks like: an outline in the text's colour, or layers, or a picture.
struct Artwork {
  struct Layer {
    Path outline;
    std::optional<Color> color;  ///< Without it, the text's.
  };

  Path outline;
  Rect outline_bounds;
  std::vector<Layer> layers;
  std::shared_ptr<const image::Picture> picture;
  PixelRect region;  ///< Of the picture.
  Rect picture_box;
};

/// A font at one weight, slant and optical size. Any number of threads may use it at once.
class Face {
 public:
  struct Traits {
    Digest digest;       ///< Equal digests mean equal glyphs.
    double ascent = 0;   ///< From the top of a line to its baseline.
    double descent = 0;  ///< From there to its bottom.
    bool is_emoji = false;
    bool may_shape_blanks = false;     ///< Only shaping tells whether it can draw the characters that it has.
    std::optional<double> own_size{};  ///< Of a bitmap font: its pixels to the em.
    bool is_distance_field = false;    ///< Such a bitmap font has outlines.
    Rule underline{0.1, 0.06};         ///< These are for a font that tells of none.
    Rule strike{-0.3, 0.06};
  };

  Face() = default;
  Face(const Face&) = delete;
  Face& operator=(const Face&) = delete;
  virtual ~Face() = default;

  virtual const Traits& traits() const = 0;
  /// A glyph that cannot be drawn does not count, and a character that can be made from others does.
  virtual bool has(char32_t character) const = 0;
  /// From left to right.
  virtual std::vector<Glyph> shape(const Run& run) const = 0;
  virtual std::shared_ptr<const Artwork> artwork(std::uint32_t glyph) const = 0;

  virtual bool has_feature(std::uint32_t /*tag*/) const { return false; }
  /// Its least and greatest value, if the font has that axis.
  virtual std::optional<std::pair<double, double>> axis_range(std::uint32_t /*tag*/) const { return std::nullopt; }
};

}  // namespace offstage::text
