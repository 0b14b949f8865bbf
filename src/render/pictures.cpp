#include "render/pictures.hpp"

#include <array>
#include <stdexcept>

#include "image/resize.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

constexpr std::size_t texture_budget = std::size_t{384} << 20;
constexpr std::size_t reduced_level_budget = std::size_t{32} << 20;
constexpr int level_atlas_side = 1024;
constexpr int largest_small_level = 128;
/// In a larger texture, floats do not find a texel's centre well enough for a linear lookup to give its bytes.
constexpr int largest_exact_side = 2048;

std::size_t bytes_of(PixelSize size) { return static_cast<std::size_t>(size.area()) * sizeof(image::Rgba8); }

Digest level_key(const draw::Source& source, const PixelRect& region, PixelSize size) {
  const Digest& whole = source.texture ? source.texture->digest : source.picture->digest;
  const auto pair = [](int a, int b) { return static_cast<std::uint64_t>(a) << 32 | static_cast<std::uint64_t>(b); };
  const std::array words{whole.low, whole.high, pair(region.x, region.y), pair(region.width, region.height),
                         pair(size.width, size.height)};
  return Digest::of({reinterpret_cast<const std::uint8_t*>(words.data()), sizeof words});
}

/// Halves `side` until a pixel, which is `rate` of the whole across, spans less than two texels.
int level_side(int side, double rate) {
  while (side > 1 && side * rate > 2 - negligible) side = (side + 1) / 2;
  return side;
}

/// The size at which to sample a source. Each axis is reduced by itself.
PixelSize level_size(const draw::Source& source, const Affine& to_uv) {
  const PixelSize full = source.region.size();
  if (source.filter == draw::Filter::nearest) return full;
  const Vec2 rate = rates(to_uv);
  if (rate.x * full.width <= 1 + negligible && rate.y * full.height <= 1 + negligible) return full;
  // Where the source lies on whole pixels, a level of just that size is shown as it is.
  if (const auto to_pixels = to_uv.inverse(); to_pixels && to_uv.keeps_axes()) {
    const Vec2 shown = Vec2{1, 1} / rate;
    if (is_whole(to_pixels->bounds({0, 0, 1, 1})) && std::min(shown.x, shown.y) > 0.5) {
      return {static_cast<int>(std::min<double>(full.width, std::round(shown.x))),
              static_cast<int>(std::min<double>(full.height, std::round(shown.y)))};
    }
  }
  return {level_side(full.width, rate.x), level_side(full.height, rate.y)};
}

Fill level_fill(const Texels& texels, const Affine& to_uv, const Color& tint, draw::Filter filter) {
  const Affine to_texels = Affine::onto(texels.region.rect()) * to_uv;
  const PixelSize size = texels.texture->size();
  if (std::max(size.width, size.height) > largest_exact_side && is_whole_shift(to_texels)) {
    filter = draw::Filter::nearest;
  }
  Fill fill = fill_from(texels, to_texels, tint, filter);
  // Free of the rounding that the region's place would bring.
  fill.clamped = {texels.region, Affine::scaling(texels.region.size().vec()) * to_uv};
  return fill;
}

/// Which of `count` texels lies at `place` of an endless row of them, or -1 for none.
int wrapped_texel(int place, int count, draw::Wrap wrap) {
  if (wrap == draw::Wrap::clamp) return std::clamp(place, 0, count - 1);
  if (wrap == draw::Wrap::transparent) return place >= 0 && place < count ? place : -1;
  const int period = wrap == draw::Wrap::mirror ? 2 * count : count;
  const int phase = (place % period + period) % period;
  return phase < count ? phase : period - 1 - phase;
}

/// `window` counts from the corner of `region`.
std::shared_ptr<const image::Bitmap> copy_wrapped(const image::Bitmap& source, const PixelRect& region,
                                                  const PixelRect& window, draw::Wrap wrap) {
  const auto copy = std::make_shared<image::Bitmap>(window.size());
  for (int y = 0; y < window.height; ++y) {
    const int row = wrapped_texel(window.y + y, region.height, wrap);
    for (int x = window.x; image::Rgba8 & texel : copy->row(y)) {
      const int column = wrapped_texel(x++, region.width, wrap);
      texel = row < 0 || column < 0 ? image::Rgba8{} : source.row(region.y + row)[region.x + column];
    }
  }
  return copy;
}

}  // namespace

Pictures::Pictures(const gl::Context& context, Painter& painter, Counts& counts)
    : context_(context),
      painter_(painter),
      counts_(counts),
      textures_(texture_budget),
      reduced_levels_(reduced_level_budget),
      atlas_(context, [&painter] { painter.flush(); }, counts, Format::rgba8, level_atlas_side) {}

void Pictures::begin_frame() {
  textures_.begin_frame();
  reduced_levels_.begin_frame();
  atlas_.clear();
  float_levels_.clear();
}

void Pictures::keep(const draw::TextureId& id, Surface surface) {
  if (kept_.contains(id.digest)) release(id);
  kept_[id.digest].surface = std::move(surface);
}

void Pictures::release(const draw::TextureId& id) {
  for (const Digest& key : kept(id).levels) {
    textures_.forget(key);
    reduced_levels_.forget(key);
  }
  kept_.erase(id.digest);
}

Pictures::Kept& Pictures::kept(const draw::TextureId& id) {
  const auto found = kept_.find(id.digest);
  if (found == kept_.end()) throw std::logic_error("a texture is used before it is drawn, or after it is released");
  return found->second;
}

bool Pictures::is_opaque(const draw::Source& source) {
  return source.texture ? kept(*source.texture).surface.opaque : source.picture->opaque;
}

bool Pictures::needs_floats(const draw::Source& source) {
  return source.texture && painter_.works_in_floats() &&
         kept(*source.texture).surface.texture->format() == Format::rgba16f;
}

const image::Bitmap& Pictures::pixels_for(const draw::Source& source, const Digest& key) {
  if (!source.texture) return source.picture->bitmap;
  Kept& shown = kept(*source.texture);
  shown.levels.insert(key);
  if (shown.surface.texture->has_pixels()) return shown.surface.texture->pixels(source.region);
  if (shown.pixels.size().empty()) painter_.read(shown.surface, shown.pixels);
  return shown.pixels;
}

Fill Pictures::fill(const draw::Source& source, const Affine& to_own_uv, const Color& tint, const Polygon& drawn) {
  const draw::Wrap wrap = source.uv ? source.uv->wrap : draw::Wrap::clamp;
  const Affine to_uv =
      source.uv ? near_first_tile(source.uv->transform * to_own_uv, wrap, drawn.empty() ? Vec2{} : drawn.points()[0])
                : to_own_uv;
  PixelSize size = level_size(source, to_uv);
  if (const int max = context_.driver().largest_side; std::max(size.width, size.height) > max) {
    // No texture holds it all, so one holds what is seen. If even that is too much, a smaller level must do.
    constexpr double lookup_reach = 2;
    const Affine to_texels = Affine::scaling(size.vec()) * to_uv;
    const PixelRect seen =
        drawn.empty()
            ? PixelRect{}
            : pixels_touched(to_texels.bounds(drawn.bounds()).grown({lookup_reach, lookup_reach}), all_pixels);
    if (!seen.empty() && std::max(seen.width, seen.height) <= max) {
      const Affine to_excerpt = between(seen.rect(), {0, 0, 1, 1}) * to_texels;
      return level_fill(excerpt(source, size, seen, wrap), to_excerpt, tint, source.filter);
    }
    size = {std::min(size.width, max), std::min(size.height, max)};
  }
  if (source.uv) return wrapped_fill(source, size, to_uv, wrap, tint);
  return level_fill(shared(source, size), to_uv, tint, source.filter);
}

Texels Pictures::excerpt(const draw::Source& source, PixelSize size, const PixelRect& window, draw::Wrap wrap) {
  const Digest level = level_key(source, source.region, size);
  const Digest key = Hasher().add(level).add(level_key(source, window, size)).add(wrap).digest();
  const Texture& texture = upload(key, window.size(), [&] {
    const image::Bitmap& whole = pixels_for(source, key);
    if (size == source.region.size()) return copy_wrapped(whole, source.region, window, wrap);
    const auto reduce = [&] { return image::resize(whole, source.region, size, image::Kernel::area); };
    return copy_wrapped(reduced_levels_.get(level, bytes_of(size), reduce), PixelRect::of(size), window, wrap);
  });
  return {&texture, PixelRect::of(window.size()), is_opaque(source) && wrap != draw::Wrap::transparent};
}

Fill Pictures::wrapped_fill(const draw::Source& source, PixelSize size, const Affine& to_uv, draw::Wrap wrap,
                            const Color& tint) {
  Fill fill = level_fill(alone(source, source.region, size), to_uv, tint, source.filter);
  // The texture is the region, so GL wraps it. Lookups are held only to where its arithmetic is sound.
  constexpr float max_tiles = 1 << 14;
  fill.region = {-max_tiles, -max_tiles, max_tiles, max_tiles};
  fill.shading.source.wrap = wrap;
  fill.clamped.reset();
  fill.opaque = fill.opaque && wrap != draw::Wrap::transparent;
  return fill;
}

Texels Pictures::shared(const draw::Source& source, PixelSize size) {
  if (size == source.region.size()) {
    const PixelSize whole = source.texture ? kept(*source.texture).surface.area.size() : source.picture->bitmap.size();
    if (std::max(whole.width, whole.height) > context_.driver().largest_side) return alone(source, source.region, size);
    Texels texels = alone(source, PixelRect::of(whole), whole);
    texels.region = source.region;
    return texels;
  }
  // The CPU gains nothing from an atlas.
  if (painter_.uses_processor() || std::max(size.width, size.height) > largest_small_level || needs_floats(source)) {
    return alone(source, source.region, size);
  }
  const Digest key = level_key(source, source.region, size);
  std::optional<PixelRect> place = atlas_.find(key);
  if (!place) {
    const auto reduce = [&] {
      return image::resize(pixels_for(source, key), source.region, size, image::Kernel::area);
    };
    place = atlas_.add(key, size, reduced_levels_.get(key, bytes_of(size), reduce).pixels().data());
  }
  return {&atlas_.texture(), *place, is_opaque(source)};
}

Texels Pictures::alone(const draw::Source& source, const PixelRect& region, PixelSize size) {
  if (source.texture) {
    const Surface& whole = kept(*source.texture).surface;
    if (size == whole.area.size()) return {whole.texture.get(), region, whole.opaque};
    if (needs_floats(source)) return float_level(source, size);
  }
  const Digest key = level_key(source, region, size);
  const Texture& texture = upload(key, size, [&] { return level_of(source, key, region, size); });
  return {&texture, PixelRect::of(size), is_opaque(source)};
}

template <class MakeLevel>
const Texture& Pictures::upload(const Digest& key, PixelSize size, const MakeLevel& make) {
  return textures_.get(key, bytes_of(size), [&] {
    if (textures_.is_too_full_for(bytes_of(size))) painter_.flush();  // What is waiting may use one that makes way.
    ++counts_.uploads;
    return texture_of(make());
  });
}

std::shared_ptr<const image::Bitmap> Pictures::level_of(const draw::Source& source, const Digest& key,
                                                        const PixelRect& region, PixelSize size) {
  const image::Bitmap& whole = pixels_for(source, key);
  if (source.picture && size == whole.size()) return {source.picture, &whole};
  return std::make_shared<const image::Bitmap>(image::resize(whole, region, size, image::Kernel::area));
}

Texture Pictures::texture_of(std::shared_ptr<const image::Bitmap> level) const {
  if (painter_.uses_processor()) return {context_, std::move(level)};
  Texture texture(context_, level->size(), Format::rgba8);
  texture.write(PixelRect::of(level->size()), level->pixels().data(), level->width());
  return texture;
}

Texels Pictures::float_level(const draw::Source& source, PixelSize size) {
  Surface& level = float_levels_[level_key(source, source.region, size)];
  const PixelRect area = PixelRect::of(size);
  Surface larger = kept(*source.texture).surface;
  larger.area = source.region;
  const bool opaque = larger.opaque;
  while (level.area != area) {
    const PixelRect half{0, 0, std::max(size.width, (larger.area.width + 1) / 2),
                         std::max(size.height, (larger.area.height + 1) / 2)};
    level = painter_.exact(half, Format::rgba32f);
    painter_.paint(level, fill_from(larger, between(half.rect(), larger.area.rect())), Cover::of(half),
                   draw::Blend::replace());
    larger = level;
  }
  return {level.texture.get(), area, opaque};
}

}  // namespace offstage::render
