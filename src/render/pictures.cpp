#include "render/pictures.hpp"

#include <array>
#include <stdexcept>

#include "base/limits.hpp"
#include "image/resize.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

constexpr std::size_t texture_budget = std::size_t{384} << 20;
constexpr std::size_t long_level_budget = std::size_t{32} << 20;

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

Pictures::Pictures(Graphics& graphics, ThreadPool& threads, bool is_dry_run)
    : graphics_(graphics),
      threads_(threads),
      is_dry_run_(is_dry_run),
      textures_(texture_budget),
      long_levels_(long_level_budget) {}

void Pictures::begin_frame() {
  textures_.begin_frame();
  long_levels_.begin_frame();
  float_levels_.clear();
}

void Pictures::keep(const draw::TextureId& id, Surface surface) {
  if (kept_.contains(id.digest)) release(id);
  kept_[id.digest].surface = std::move(surface);
}

void Pictures::release(const draw::TextureId& id) {
  for (const Digest& key : kept(id).levels) textures_.forget(key);
  kept_.erase(id.digest);
}

Pictures::Kept& Pictures::kept(const draw::TextureId& id) {
  const auto found = kept_.find(id.digest);
  if (found == kept_.end()) throw std::logic_error("a texture is used before it is drawn, or after it is released");
  return found->second;
}

const image::Bitmap& Pictures::pixels_for(const draw::Source& source, const Digest& key) {
  if (!source.texture) return source.picture->bitmap;
  Kept& shown = kept(*source.texture);
  shown.levels.insert(key);
  if (shown.pixels.size().empty()) graphics_.device().read(*shown.surface.texture, shown.pixels);
  return shown.pixels;
}

Sampled Pictures::sampled(const draw::Source& source, const Affine& to_own_uv, const Color& tint,
                          const PixelRect& drawn) {
  if (is_dry_run_) return {.texture = graphics_.device().create({1, 1}, Format::rgba8)};
  const draw::Wrap wrap = source.uv ? source.uv->wrap : draw::Wrap::clamp;
  const Affine to_uv =
      source.uv ? near_first_tile(source.uv->transform * to_own_uv, wrap, drawn.rect().center()) : to_own_uv;
  const bool opaque = source.texture ? kept(*source.texture).surface.opaque : source.picture->opaque;
  Sampled shade{.filter = source.filter,
                .wrap = wrap,
                .tint = premultiplied(tint),
                .opaque = opaque && wrap != draw::Wrap::transparent};

  PixelSize size = level_size(source, to_uv);
  if (std::max(size.width, size.height) > limits::side) {
    // No texture holds it all, so one holds what is seen. If even that is too much, a smaller level must do.
    constexpr double lookup_reach = 2;
    const Affine to_texels = Affine::scaling(size.vec()) * to_uv;
    const PixelRect seen =
        pixels_touched(to_texels.bounds(drawn.rect()).grown({lookup_reach, lookup_reach}), all_pixels);
    if (!drawn.empty() && !seen.empty() && std::max(seen.width, seen.height) <= limits::side) {
      shade.texture = excerpt(source, size, seen, wrap);
      shade.region = PixelRect::of(seen.size());
      shade.wrap = draw::Wrap::clamp;
      return mapped(std::move(shade), Affine::translation(-origin_of(seen)) * to_texels);
    }
    size = {std::min<int>(size.width, limits::side), std::min<int>(size.height, limits::side)};
  }
  // The frames of one sheet share its texture.
  const PixelSize whole = source.texture ? kept(*source.texture).surface.area.size() : source.picture->bitmap.size();
  const bool shares = !source.uv && size == source.region.size() && std::max(whole.width, whole.height) <= limits::side;
  shade.texture = shares ? level(source, PixelRect::of(whole), whole) : level(source, source.region, size);
  shade.region = shares ? source.region : PixelRect::of(size);
  return mapped(std::move(shade), Affine::scaling(size.vec()) * to_uv);
}

template <class MakeBitmap>
std::shared_ptr<const Texture> Pictures::uploaded(const Digest& key, PixelSize size, const MakeBitmap& make) {
  return textures_.get(key, bytes_of(size), [&] {
    // What waits would keep the textures that make way.
    if (textures_.is_too_full_for(bytes_of(size))) graphics_.device().flush();
    ++graphics_.counts().uploads;
    return graphics_.device().upload(make());
  });
}

std::shared_ptr<const Texture> Pictures::level(const draw::Source& source, const PixelRect& region, PixelSize size) {
  if (source.texture) {
    const std::shared_ptr<Texture>& whole = kept(*source.texture).surface.texture;
    if (size == whole->size()) return whole;
    if (whole->format() == Format::rgba32f && graphics_.working_format() == Format::rgba32f)
      return float_level(source, size);
  }
  const Digest key = level_key(source, region, size);
  return uploaded(key, size, [&]() -> std::shared_ptr<const image::Bitmap> {
    const image::Bitmap& whole = pixels_for(source, key);
    if (source.picture && size == whole.size()) return {source.picture, &whole};
    return std::make_shared<const image::Bitmap>(image::resize(whole, region, size, image::Kernel::area, &threads_));
  });
}

std::shared_ptr<const Texture> Pictures::float_level(const draw::Source& source, PixelSize size) {
  Surface& level = float_levels_[level_key(source, source.region, size)];
  Surface larger = kept(*source.texture).surface;
  larger.area = source.region;
  while (level.area != PixelRect::of(size)) {
    const PixelRect half{0, 0, std::max(size.width, (larger.area.width + 1) / 2),
                         std::max(size.height, (larger.area.height + 1) / 2)};
    level = graphics_.filled(render::sampled(larger, between(half.rect(), larger.area.rect())), half);
    larger = level;
  }
  return level.texture;
}

std::shared_ptr<const Texture> Pictures::excerpt(const draw::Source& source, PixelSize size, const PixelRect& window,
                                                 draw::Wrap wrap) {
  const Digest level = level_key(source, source.region, size);
  const Digest key = Hasher().add(level).add(level_key(source, window, size)).add(wrap).digest();
  return uploaded(key, window.size(), [&] {
    const image::Bitmap& whole = pixels_for(source, key);
    if (size == source.region.size()) return copy_wrapped(whole, source.region, window, wrap);
    const auto reduce = [&] { return image::resize(whole, source.region, size, image::Kernel::area, &threads_); };
    return copy_wrapped(long_levels_.get(level, bytes_of(size), reduce), PixelRect::of(size), window, wrap);
  });
}

}  // namespace offstage::render
