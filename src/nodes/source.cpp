#include "nodes/source.hpp"

namespace offstage::nodes {

const spec::Table<Source>& Source::table() {
  using spec::field;
  static const spec::Table<Source> table(
      "Source", "",
      {field<&Source::image>("image", "A picture"),
       field<&Source::crop>(
           "crop", "`[x, y, w, h]` of the source, in its pixels from its top-left. Nothing outside it is sampled")
           .at_least(0),
       field<&Source::filter>("filter", "`linear` is smooth, and does not alias when it reduces"),
       field<&Source::uv>("uv", "Moves the lookup")});
  return table;
}

bool Source::is_named(const spec::Value& value) { return value.find("image") != nullptr; }

void Source::finish(spec::Reader& reader, const spec::Value& value) const {
  if (!exists() || !crop || !crop->is_constant()) return;
  const auto [x, y, width, height] = crop->initial();
  const PixelSize whole = image->bitmap.size();
  if (width == 0 || height == 0) {
    reader.fail(value.place_of("crop"), "the crop is empty");
  } else if (x + width > whole.width || y + height > whole.height) {
    reader.fail(value.place_of("crop"), "the crop [{}, {}, {}, {}] reaches outside the source, which is {} x {}", x, y,
                width, height, whole.width, whole.height);
  }
}

Rect Source::part(const Instant& when) const {
  const Rect whole = Rect::of({}, image->bitmap.size().vec());
  if (!crop) return whole;
  const auto [x, y, width, height] = crop->at(when);
  const Rect inside = intersection(whole, Rect::of({x, y}, {width, height}));
  return inside.empty() ? Rect{} : inside;
}

std::optional<Source::Shown> Source::at(const Instant& when, Vec2 box) const {
  const Rect cropped = part(when);
  const PixelRect region = pixels_touched(cropped, PixelRect::of(image->bitmap.size()));
  if (region.empty()) return std::nullopt;
  const Rect touched = region.rect();
  Shown shown{{.picture = image, .region = region, .filter = filter},
              Rect::of((cropped.origin() - touched.origin()) / touched.size(), cropped.size() / touched.size())};
  if (uv) shown.source.uv = uv->at(when, box);
  return shown;
}

}  // namespace offstage::nodes
