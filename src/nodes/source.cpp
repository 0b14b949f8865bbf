#include "nodes/source.hpp"

namespace offstage::nodes {

const spec::Table<Source>& Source::table() {
  using spec::field;
  static const spec::Table<Source> table(
      "Source", "",
      {field<&Source::image>("image", "A picture"),
       field<&Source::texture>("texture", "A render texture, in place of `image`"),
       field<&Source::crop>(
           "crop", "`[x, y, w, h]` of the source, in its pixels from its top-left. Nothing outside it is sampled")
           .at_least(0),
       field<&Source::filter>("filter", "`linear` is smooth, and does not alias when it reduces"),
       field<&Source::uv>("uv", "Moves the lookup")});
  return table;
}

bool Source::is_named(const spec::Value& value) {
  return value.find("image") != nullptr || value.find("texture") != nullptr;
}

PixelSize Source::whole() const {
  if (texture) return texture->size;
  return image ? image->bitmap.size() : PixelSize{};
}

void Source::finish(spec::Reader& reader, const spec::Value& value) const {
  if (texture && value.find("image") != nullptr)
    reader.fail(value.place_of("texture"), R"(give an "image" or a "texture", not both)");
  if (!exists() || !crop || !crop->is_constant()) return;
  const auto [x, y, width, height] = crop->initial();
  const PixelSize size = whole();
  if (width == 0 || height == 0) {
    reader.fail(value.place_of("crop"), "the crop is empty");
  } else if (x + width > size.width || y + height > size.height) {
    reader.fail(value.place_of("crop"), "the crop [{}, {}, {}, {}] reaches outside the source, which is {} x {}", x, y,
                width, height, size.width, size.height);
  }
}

Rect Source::part(const Instant& when) const {
  const Rect all = Rect::of({}, whole().vec());
  if (!crop) return all;
  const auto [x, y, width, height] = crop->at(when);
  const Rect inside = intersection(all, Rect::of({x, y}, {width, height}));
  return inside.empty() ? Rect{} : inside;
}

std::optional<Source::Shown> Source::at(const scene::Painter& painter, Vec2 box) const {
  draw::Source source = texture ? painter.texture(texture->index) : draw::Source{image, PixelRect::of(whole())};
  const Rect part_shown = part(painter.when());
  // Multiplying first keeps the edges of a scaled texture whole.
  const auto in_pixels = [&](Vec2 own) { return own * source.region.size().vec() / whole().vec(); };
  const Rect cropped = Rect::of(in_pixels(part_shown.origin()), in_pixels(part_shown.size()));
  source.region = pixels_touched(cropped, source.region);
  if (source.region.empty()) return std::nullopt;
  source.filter = filter;
  if (uv) source.uv = uv->at(painter.when(), box);
  const Rect touched = source.region.rect();
  return Shown{std::move(source),
               Rect::of((cropped.origin() - touched.origin()) / touched.size(), cropped.size() / touched.size())};
}

}  // namespace offstage::nodes
