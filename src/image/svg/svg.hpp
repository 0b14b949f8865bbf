#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/affine.hpp"
#include "geometry/color.hpp"
#include "image/codec/warnings.hpp"
#include "image/svg/svg_markup.hpp"

#include "image/bitmap.hpp"

namespace offstage::image {

/// What an SVG's text asks for.
struct SvgText {
  struct Face {
    SvgFontName name;
    std::shared_ptr<const Bytes> file;
  };

  std::string characters;                          ///< Empty if it has no text.
  std::vector<std::vector<std::string>> families;  ///< Each list in the order of preference.
  std::vector<Face> faces;                         ///< From `@font-face`.
};

/// An SVG with all that it refers to inside it, so that librsvg need read nothing. Any number of threads may draw it.
class Svg {
 public:
  /// Gives the file at a path that starts from the SVG's folder. Failing is bad input.
  using FileReader = std::function<std::shared_ptr<const Bytes>(const std::filesystem::path&)>;

  /// A file that it refers to and that is missing, remote or damaged is bad input.
  Svg(ByteView file, const FileReader& read);

  /// In CSS's pixels.
  Vec2 size() const { return markup_.size; }
  const SvgText& text() const { return text_; }
  const Warnings& warnings() const { return warnings_; }

  /// `to_pixels` starts from where it is the unit square. `color` replaces its `currentColor`.
  Bitmap draw(const Affine& to_pixels, PixelSize room, const std::optional<Color>& color,
              std::span<const SvgFont> fonts) const {
    return markup_.draw(to_pixels, room, color, fonts);
  }

 private:
  SvgText text_;
  Warnings warnings_;
  SvgMarkup markup_;
};

}  // namespace offstage::image
