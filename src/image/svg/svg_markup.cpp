#include "image/svg/svg_markup.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/svg/svg_renderer.hpp"

namespace offstage::image {
namespace {

std::string color_declaration(const std::optional<Color>& color) {
  if (!color) return "";
  const auto level = [](double share) { return std::lround(std::clamp(share, 0.0, 1.0) * 255); };
  return fmt::format("color:rgba({},{},{},{}) !important;", level(color->red), level(color->green), level(color->blue),
                     color->alpha);
}

std::string filled_text(const SvgMarkup& markup, int side, std::span<const SvgFont> fonts) {
  std::string_view rest = markup.text;
  std::map<std::size_t, std::string> made;
  std::string whole;
  for (std::size_t at = 0; !markup.holes.empty() && (at = rest.find(markup.hole_word)) != std::string_view::npos;) {
    std::size_t number = 0;
    const char* const stop = std::from_chars(&rest[at + markup.hole_word.size()], rest.end(), number).ptr;
    if (!made.contains(number)) made[number] = markup.holes.at(number)(side, fonts);
    whole.append(rest.substr(0, at)).append(made[number]);
    rest = {stop + 1, rest.end()};
    if (whole.size() > limits::file_bytes)
      throw bad_input("with its pictures, the SVG comes to more than the limit of {} bytes", limits::file_bytes);
  }
  return whole.append(rest);
}

/// A filter reads pixels that are not shown, and librsvg has none beyond its surface.
PixelRect surface_for(const Rect& picture, PixelSize room, bool has_filter) {
  constexpr int reach = 1024;
  const PixelRect shown = PixelRect::of(room);
  const int margin = has_filter ? std::min(reach, (limits::side - std::max(room.width, room.height)) / 2) : 0;
  const PixelRect allowed{-margin, -margin, room.width + 2 * margin, room.height + 2 * margin};
  return pixels_touched(hull(picture, shown.rect()), allowed);
}

}  // namespace

Bitmap SvgMarkup::draw(const Affine& to_pixels, PixelSize room, const std::optional<Color>& color,
                       std::span<const SvgFont> fonts) const {
  if (std::max(room.width, room.height) > limits::side) {
    throw bad_input("the SVG would be drawn at {} x {}; the limit is {} a side", room.width, room.height, limits::side);
  }
  const double across = std::clamp(std::max(length(to_pixels.x_axis), length(to_pixels.y_axis)), 32.0, 4096.0);
  std::string root = filled_text(*this, static_cast<int>(std::bit_ceil(static_cast<unsigned>(across))), fonts);
  // The sprite cuts what overflows, with one antialiased edge.
  root.insert(root.find('"', root.find('"') + 1),
              fmt::format(";overflow:visible !important;width:{}px !important;height:{}px !important;{}", size.x,
                          size.y, color_declaration(color)));

  const PixelRect surface = surface_for(to_pixels.bounds({0, 0, 1, 1}), room, has_filter);
  // Under a transform of Cairo's, librsvg would draw groups and filters upright, and then resample them. So another
  // root holds the transform, and is proof against the file's rules for `svg`.
  const auto [x_axis, y_axis, origin] =
      Affine::translation(-surface.rect().origin()) * to_pixels * Affine::scaling(Vec2{1, 1} / size);
  Bitmap drawn = draw_svg(
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" font-size="16" style="width:{}px !important;)"
                  R"(height:{}px !important;opacity:1 !important;filter:none !important;mask:none !important;)"
                  R"svg(clip-path:none !important"><switch transform="matrix({} {} {} {} {} {})">{}</switch></svg>)svg",
                  surface.width, surface.height, x_axis.x, x_axis.y, y_axis.x, y_axis.y, origin.x, origin.y, root),
      surface.size(), fonts);
  if (surface == PixelRect::of(room)) return drawn;
  return drawn.cropped({-surface.x, -surface.y, room.width, room.height});
}

}  // namespace offstage::image
