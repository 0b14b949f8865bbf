#include "nodes/source_keys.hpp"

#include <algorithm>

#include "assets/pictures/frame_cache.hpp"
#include "image/animation.hpp"
#include "image/drawing.hpp"
#include "scene/load/scene_reader.hpp"

namespace offstage::nodes {
namespace {

constexpr auto source_keys = spec::names("image", "texture", "atlas");

std::size_t slot(bool truth) { return truth ? 1 : 0; }

std::vector<bool> values_taken(const Animated<bool>& flag) {
  return flag.is_constant() ? std::vector{flag.initial()} : std::vector{false, true};
}

assets::Reduction reduction_to(draw::PixelFormat format, bool dither) {
  if (format == draw::PixelFormat::rgba4444) return {{4, 4, 4, 4}, dither};
  if (format == draw::PixelFormat::rgb5a1) return {{5, 5, 5, 1}, dither};
  if (format == draw::PixelFormat::rgb565) return {{5, 6, 5, 0}, dither};
  return {};
}

}  // namespace

const spec::FieldTable<SourceKeys>& SourceKeys::table() {
  using spec::field;
  static const spec::FieldTable<SourceKeys> table(
      "Source", "",
      {field<&SourceKeys::image>("image", "A picture's file, or a `data:` URI"),
       field<&SourceKeys::texture>("texture", "A render texture, in place of `image`"),
       field<&SourceKeys::atlas>("atlas", "An [atlas](atlases.md) of any format, in place of `image`"),
       field<&SourceKeys::frame>("frame", "The name of the atlas's frame that is shown, upright and untrimmed"),
       field<&SourceKeys::premultiplied>(
           "premultiplied",
           "Whether the file's colours are already multiplied by alpha; without it, only if "
           "a PVR 3 flag or the atlas says so"),
       field<&SourceKeys::format>("format", "Shows a picture or frame as a texture of this format would hold it"),
       field<&SourceKeys::dither>("dither", "Rounds to `format` with a 4 × 4 ordered pattern"),
       field<&SourceKeys::crop>(
           "crop", "`[x, y, w, h]` of the source, in its pixels from its top-left. Nothing outside it is sampled")
           .at_least(0),
       field<&SourceKeys::filter>("filter", "`linear` is smooth, and does not alias when it reduces"),
       field<&SourceKeys::uv>("uv", "Moves the lookup"),
       field<&SourceKeys::color>("color", "An SVG's `currentColor`. `tint` multiplies any picture")});
  return table;
}

bool SourceKeys::is_named(const spec::Value& value) {
  return std::ranges::any_of(source_keys, [&](std::string_view key) { return value.find(key) != nullptr; });
}

PixelSize SourceKeys::whole(const Instant& when) const {
  if (texture) return texture->size;
  if (flipbook.atlas) return flipbook.atlas->frames()[flipbook.frame.at(when)].size;
  return image ? image->size : PixelSize{};
}

Vec2 SourceKeys::exact_size(const Instant& when) const {
  return image && image->drawing() != nullptr ? image->drawing()->exact_size() : whole(when).vec();
}

void SourceKeys::finish(spec::Reader& reader, const spec::Value& value) {
  const std::size_t failures = reader.failures();
  flipbook.is_named = value.find("atlas") != nullptr;
  check_keys(reader, value);
  const spec::Value& name = value.place_of(image ? "image" : "atlas");
  try {
    for (const bool is_premultiplied : values_taken(premultiplied.value_or(false))) {
      if (image) {
        read_image(scene::SceneReader::of(reader), name, is_premultiplied);
      } else if (!atlas.text.empty()) {
        read_atlas(scene::SceneReader::of(reader), name, is_premultiplied);
      }
    }
  } catch (const Error& error) {
    reader.fail(name, error);
  }
  choose_frame(reader, value, atlas, flipbook);
  if (reader.failures() == failures) check_crop(reader, value);
}

void SourceKeys::check_keys(spec::Reader& reader, const spec::Value& value) const {
  std::string_view first;
  for (const std::string_view key : source_keys) {
    if (value.find(key) == nullptr) continue;
    if (!first.empty()) reader.fail(value.place_of(key), R"(give "{}" or "{}", not both)", first, key);
    first = first.empty() ? key : first;
  }
  const spec::Value* frame_name = value.find("frame");
  if (flipbook.is_named && frame_name == nullptr)
    reader.fail(value.place_of("atlas"), R"(an "atlas" needs a "frame" to show)");
  if (frame_name != nullptr && !flipbook.is_named && !first.empty())
    reader.fail(*frame_name, R"("frame" needs an "atlas")");
  if (color && (image ? image->drawing() == nullptr : value.find("image") == nullptr))
    reader.fail(value.place_of("color"), R"("color" is an SVG's currentColor; "tint" colours any other picture)");
  if (color && !reduction_to(format, false).changes_nothing())
    reader.fail(value.place_of("color"), R"(an SVG with a "format" takes no "color")");
  if (texture && premultiplied)
    reader.fail(value.place_of("premultiplied"), R"("premultiplied" is for files: a render texture always is)");
  if (texture && !reduction_to(format, false).changes_nothing())
    reader.fail(value.place_of("format"), R"(set "format" and "dither" on the texture itself, in "textures")");
}

void SourceKeys::read_image(scene::SceneReader& scene_reader, const spec::Value& name, bool is_premultiplied) {
  const scene::PictureFile read = premultiplied ? scene_reader.picture(name, is_premultiplied) : image;
  if (!read) return;
  for (const bool dithers : values_taken(dither)) {
    pictures_[slot(is_premultiplied)][slot(dithers)] =
        assets::reduced_picture(scene_reader.library(), read, reduction_to(format, dithers));
  }
}

void SourceKeys::read_atlas(scene::SceneReader& scene_reader, const spec::Value& name, bool is_premultiplied) {
  const assets::LoadedAtlas loaded = assets::load_atlas(scene_reader.library(), scene_reader.path_of(name),
                                                        premultiplied ? std::optional(is_premultiplied) : std::nullopt);
  if (flipbook.atlas && flipbook.atlas != loaded.atlas) throw bad_input("the atlas changed while it was read");
  scene_reader.note_atlas(loaded);
  flipbook.atlas = loaded.atlas;
  frames_ = loaded.cache;
  sheets_[slot(is_premultiplied)] = loaded.sheets;
}

scene::PictureFile SourceKeys::picture(const Instant& when) const {
  const bool dithers = dither.at(when);
  const std::size_t alpha = slot(premultiplied && premultiplied->at(when));
  if (flipbook.atlas) {
    const assets::AtlasFrame& shown = flipbook.atlas->frames()[flipbook.frame.at(when)];
    return frames_->picture(*sheets_[alpha][shown.page], shown, reduction_to(format, dithers));
  }
  const scene::PictureFile& read = pictures_[alpha][slot(dithers)];
  if (color) return read->drawing()->in_color(color->at(when));
  return read && read->animation() != nullptr ? read->animation()->at(when.seconds) : read;
}

std::optional<std::array<double, 4>> SourceKeys::own_slice(const Instant& when) const {
  return flipbook.atlas && !crop ? flipbook.atlas->frames()[flipbook.frame.at(when)].slice : std::nullopt;
}

void SourceKeys::check_crop(spec::Reader& reader, const spec::Value& value) const {
  if (!exists() || !crop || !crop->is_constant()) return;
  const auto [x, y, width, height] = crop->initial();
  const Vec2 size = exact_size({});
  if (width == 0 || height == 0) {
    reader.fail(value.place_of("crop"), "the crop is empty");
  } else if (x + width > size.x || y + height > size.y) {
    reader.fail(value.place_of("crop"), "the crop [{}, {}, {}, {}] reaches outside the source, which is {} x {}", x, y,
                width, height, size.x, size.y);
  }
}

Rect SourceKeys::part(const Instant& when) const {
  const Rect all = Rect::of({}, exact_size(when));
  if (!crop) return all;
  const auto [x, y, width, height] = crop->at(when);
  const Rect inside = intersection(all, Rect::of({x, y}, {width, height}));
  return inside.empty() ? Rect{} : inside;
}

std::optional<SourceKeys::Shown> SourceKeys::at(const scene::Painter& painter, Vec2 box) const {
  const PixelSize size = whole(painter.when());
  draw::Source source =
      texture ? painter.texture(texture->index) : draw::Source{picture(painter.when()), PixelRect::of(size)};
  const Rect part_shown = part(painter.when());
  // Multiplying first keeps the edges of a scaled texture whole.
  const auto in_pixels = [&](Vec2 own) { return own * source.region.size().vec() / exact_size(painter.when()); };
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
