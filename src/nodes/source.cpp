#include "nodes/source.hpp"

#include <algorithm>

#include "assets/frame_cache.hpp"
#include "assets/picture.hpp"
#include "base/spelling.hpp"
#include "scene/load/scene_reader.hpp"

namespace offstage::spec {

void Codec<nodes::AtlasName>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                   nodes::AtlasName& result) {
  if (!value.is_string() || value.string().empty()) return reader.fail_expecting(value, "a file's name");
  result.text = value.string();
}

Form Codec<nodes::AtlasName>::form(Schema& schema, const Range& range) {
  return Codec<scene::PictureFile>::form(schema, range);
}

}  // namespace offstage::spec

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

const spec::FieldTable<Source>& Source::table() {
  using spec::field;
  static const spec::FieldTable<Source> table(
      "Source", "",
      {field<&Source::image>("image", "A picture"),
       field<&Source::texture>("texture", "A render texture, in place of `image`"),
       field<&Source::atlas>("atlas", "A plist or TexturePacker JSON, in place of `image`"),
       field<&Source::frame>("frame", "The name of the atlas's frame that is shown, upright and untrimmed"),
       field<&Source::premultiplied>("premultiplied",
                                     "Whether the file's colours are already multiplied by alpha; without it, only if "
                                     "a PVR 3 flag or the atlas says so"),
       field<&Source::format>("format", "Shows a picture or frame as a texture of this format would hold it"),
       field<&Source::dither>("dither", "Rounds to `format` with a 4 × 4 ordered pattern"),
       field<&Source::crop>(
           "crop", "`[x, y, w, h]` of the source, in its pixels from its top-left. Nothing outside it is sampled")
           .at_least(0),
       field<&Source::filter>("filter", "`linear` is smooth, and does not alias when it reduces"),
       field<&Source::uv>("uv", "Moves the lookup")});
  return table;
}

bool Source::is_named(const spec::Value& value) {
  return std::ranges::any_of(source_keys, [&](std::string_view key) { return value.find(key) != nullptr; });
}

PixelSize Source::whole(const Instant& when) const {
  if (texture) return texture->size;
  if (flipbook.atlas) return flipbook.atlas->frames()[flipbook.frame.at(when)].size;
  return image ? image->bitmap.size() : PixelSize{};
}

void Source::finish(spec::Reader& reader, const spec::Value& value) {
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
  if (flipbook.atlas && frame) choose_frame(reader, value.place_of("frame"));
  if (reader.failures() == failures) check_crop(reader, value);
}

void Source::check_keys(spec::Reader& reader, const spec::Value& value) const {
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
  if (texture && premultiplied)
    reader.fail(value.place_of("premultiplied"), R"("premultiplied" is for files: a render texture always is)");
  if (texture && !reduction_to(format, false).changes_nothing())
    reader.fail(value.place_of("format"), R"(set "format" and "dither" on the texture itself, in "textures")");
}

void Source::read_image(scene::SceneReader& loader, const spec::Value& name, bool is_premultiplied) {
  const std::filesystem::path path = loader.path_of(name);
  const scene::PictureFile read =
      premultiplied ? assets::load_picture(loader.library(), path, is_premultiplied).content : image;
  for (const bool dithers : values_taken(dither)) {
    pictures_[slot(is_premultiplied)][slot(dithers)] =
        assets::load_reduced(loader.library(), path, read, reduction_to(format, dithers));
  }
}

void Source::read_atlas(scene::SceneReader& loader, const spec::Value& name, bool is_premultiplied) {
  const assets::LoadedAtlas loaded = assets::load_atlas(loader.library(), loader.path_of(name),
                                                        premultiplied ? std::optional(is_premultiplied) : std::nullopt);
  if (flipbook.atlas && flipbook.atlas != loaded.atlas) throw bad_input("the atlas changed while it was read");
  loader.note_atlas(loaded);
  flipbook.atlas = loaded.atlas;
  frames_ = loaded.cache;
  pictures_[slot(is_premultiplied)].fill(loaded.sheet);
}

void Source::choose_frame(spec::Reader& reader, const spec::Value& name) {
  if (!name.is_string()) return;
  const assets::Atlas& listed = *flipbook.atlas;
  if (const assets::AtlasFrame* found = listed.find(name.string())) {
    flipbook.frame = static_cast<int>(found - listed.frames().data());
    const Digest unpacked = Hasher().add(atlas.text).add(found->name).digest();
    scene::SceneReader::of(reader).library().count_picture(unpacked, found->size.area());
  } else {
    reader.fail(
        name, "{} has no frame {}{}", in_quotes(atlas.text), in_quotes(name.string()),
        reader.hints().hint(name.string(), listed.frames().size(), [&] { return listed.hint_for(name.string()); }));
  }
}

scene::PictureFile Source::picture(const Instant& when) const {
  const bool dithers = dither.at(when);
  const scene::PictureFile& read = pictures_[slot(premultiplied && premultiplied->at(when))][slot(dithers)];
  if (!flipbook.atlas) return read;
  return frames_->picture(*read, flipbook.atlas->frames()[flipbook.frame.at(when)], reduction_to(format, dithers));
}

void Source::check_crop(spec::Reader& reader, const spec::Value& value) const {
  if (!exists() || !crop || !crop->is_constant()) return;
  const auto [x, y, width, height] = crop->initial();
  const PixelSize size = whole({});
  if (width == 0 || height == 0) {
    reader.fail(value.place_of("crop"), "the crop is empty");
  } else if (x + width > size.width || y + height > size.height) {
    reader.fail(value.place_of("crop"), "the crop [{}, {}, {}, {}] reaches outside the source, which is {} x {}", x, y,
                width, height, size.width, size.height);
  }
}

Rect Source::part(const Instant& when) const {
  const Rect all = Rect::of({}, whole(when).vec());
  if (!crop) return all;
  const auto [x, y, width, height] = crop->at(when);
  const Rect inside = intersection(all, Rect::of({x, y}, {width, height}));
  return inside.empty() ? Rect{} : inside;
}

std::optional<Source::Shown> Source::at(const scene::Painter& painter, Vec2 box) const {
  const PixelSize size = whole(painter.when());
  draw::Source source =
      texture ? painter.texture(texture->index) : draw::Source{picture(painter.when()), PixelRect::of(size)};
  const Rect part_shown = part(painter.when());
  // Multiplying first keeps the edges of a scaled texture whole.
  const auto in_pixels = [&](Vec2 own) { return own * source.region.size().vec() / size.vec(); };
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
