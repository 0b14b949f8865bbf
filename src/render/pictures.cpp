#include "render/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/drawing.hpp"
#include "image/resize.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

constexpr std::size_t texture_budget = std::size_t{384} << 20;
constexpr std::size_t long_level_budget = std::size_t{32} << 20;
/// Decoding these takes far longer than a dry run or the start of a thread.
constexpr std::int64_t large_picture_pixels = 1 << 18;

std::size_t bytes_of(PixelSize size) { return static_cast<std::size_t>(size.area()) * sizeof(image::Rgba8); }

Digest level_key(const draw::Source& source, const image::Level& level) {
  return level.key(source.texture ? source.texture->digest : source.picture->digest);
}

/// Halves `side` until a pixel, which is `rate` of the whole across, spans less than two texels.
int level_side(int side, double rate) {
  while (side > 1 && side * rate > 2 - negligible) side = (side + 1) / 2;
  return side;
}

/// A drawing is sampled only under a map or on a mesh. It doubles from its own size until it is sharp.
int drawing_side(int side, double rate) {
  constexpr int max_side = 4096;
  while (side * rate < 1 - negligible && side < max_side) side *= 2;
  return std::min(level_side(side, rate), max_side);
}

/// The level at which to sample a source. Each axis is reduced by itself.
image::Level level_for(const draw::Source& source, const Affine& to_uv, Rect shown) {
  const PixelSize full = source.region.size();
  image::Level level = image::Level::of(source.region, full);
  if (source.filter == draw::Filter::nearest) return level;
  const Vec2 rate = rates(to_uv);
  if (source.picture && source.picture->drawing() != nullptr)
    return image::Level::of(source.region, {drawing_side(full.width, rate.x), drawing_side(full.height, rate.y)});
  const bool keeps_width = rate.x * full.width <= 1 + negligible;
  const bool keeps_height = rate.y * full.height <= 1 + negligible;
  if (keeps_width && keeps_height) return level;
  // Where what is shown lies on whole pixels, a level of just that is shown as it is.
  if (source.uv) shown = {0, 0, 1, 1};
  const auto to_pixels = to_uv.inverse();
  const Vec2 sides = shown.size() / rate;
  if (!to_pixels || !to_uv.keeps_axes() || !is_whole(to_pixels->bounds(shown)) || std::min(sides.x, sides.y) <= 0.5) {
    level.size = {level_side(full.width, rate.x), level_side(full.height, rate.y)};
    return level;
  }
  const Rect window = Affine::onto(level.window).bounds(shown);
  if (!keeps_width) {
    level.window.left = window.left;
    level.window.right = window.right;
    level.size.width = static_cast<int>(std::round(sides.x));
  }
  if (!keeps_height) {
    level.window.top = window.top;
    level.window.bottom = window.bottom;
    level.size.height = static_cast<int>(std::round(sides.y));
  }
  return level;
}

/// A picture's whole, where that will do: the frames of one sheet share its texture. A detail of a photo does not.
image::Level shared_level(const draw::Source& source, const image::Level& level, PixelSize whole) {
  const bool is_unchanged = level.size == source.region.size() && level.window == source.region.rect();
  constexpr std::int64_t photo_pixels = 1 << 22;
  const bool is_detail = source.picture && !source.picture->has_alpha && whole.area() > photo_pixels &&
                         source.region.size().area() < whole.area() / 4;
  const bool shares = !source.uv && !is_detail && is_unchanged && std::max(whole.width, whole.height) <= limits::side;
  return shares ? image::Level::of(PixelRect::of(whole), whole) : level;
}

/// Which of `count` texels lies at `place` of an endless row of them, or -1 for none.
int wrapped_texel(int place, int count, draw::Wrap wrap) {
  if (wrap == draw::Wrap::clamp) return std::clamp(place, 0, count - 1);
  if (wrap == draw::Wrap::transparent) return place >= 0 && place < count ? place : -1;
  const int period = wrap == draw::Wrap::mirror ? 2 * count : count;
  const int phase = (place % period + period) % period;
  return phase < count ? phase : period - 1 - phase;
}

image::Bitmap copy_wrapped(const image::Bitmap& source, const PixelRect& window, draw::Wrap wrap) {
  image::Bitmap copy(window.size());
  for (int y = 0; y < window.height; ++y) {
    const int row = wrapped_texel(window.y + y, source.height(), wrap);
    for (int x = window.x; image::Rgba8 & texel : copy.row(y)) {
      const int column = wrapped_texel(x++, source.width(), wrap);
      texel = row < 0 || column < 0 ? image::Rgba8{} : source.row(row)[column];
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

void Pictures::begin_frame(Forecast forecast, bool is_buffer) {
  is_for_buffer_ = is_buffer;
  forecast_ = std::move(forecast);
  decoded_ahead_.clear();
  textures_.begin_frame();
  long_levels_.begin_frame();
  float_levels_.clear();
}

void Pictures::keep(const draw::TextureId& id, Surface surface) {
  if (kept_.contains(id.digest)) release(id);
  kept_[id.digest] = {std::move(surface), is_for_buffer_};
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

/// As this frame sees it.
const Surface& Pictures::surface_of(const draw::TextureId& id) {
  const Kept& shown = kept(id);
  if (!shown.is_buffer || is_for_buffer_) return shown.surface;
  Surface& colors = float_levels_[id.digest];
  if (!colors.texture) colors = graphics_.stored(shown.surface, {draw::PixelFormat::rgba32f});
  return colors;
}

std::shared_ptr<const Texture> Pictures::texels_of(draw::Source source) {
  if (source.texture && !is_dry_run_) return kept(*source.texture).surface.texture;
  source.filter = draw::Filter::nearest;
  return sampled(source, between(source.region.rect(), {0, 0, 1, 1}), Color::white(), {}).texture;
}

void Pictures::decode_ahead() {
  constexpr std::size_t max_bytes_ahead = std::size_t{128} << 20U;
  constexpr std::size_t max_bytes_at_once = std::size_t{192} << 20U;
  std::vector<Want> wants = std::exchange(forecast_, {})();
  std::unordered_set<Digest> listed;
  std::size_t bytes = 0;
  std::size_t largest = 1;
  std::erase_if(wants, [&](const Want& want) {
    const Digest key = want.level.key(want.picture->digest);
    if (textures_.holds(key) || !listed.insert(key).second) return true;
    largest = std::max(largest, bytes_of(want.picture->size));
    return (bytes += bytes_of(want.level.size)) > max_bytes_ahead;
  });
  if (wants.size() < 2) return;
  // One picture's levels are made in a row, while it is decoded.
  std::ranges::stable_sort(wants, {}, [](const Want& want) { return want.picture->digest; });
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i <= wants.size(); ++i) {
    if (i == 0 || i == wants.size() || wants[i].picture->digest != wants[i - 1].picture->digest) starts.push_back(i);
  }
  decoded_ahead_.resize(wants.size());
  const auto threads = static_cast<int>(std::max<std::size_t>(max_bytes_at_once / largest, 1));
  threads_.for_each(static_cast<int>(starts.size() - 1), threads, [&](int picture, int /*thread*/) {
    try {
      for (std::size_t i = starts[picture]; i < starts[picture + 1]; ++i)
        decoded_ahead_[i] = wants[i].picture->level(wants[i].level, nullptr);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it comes again, and is told, when its node is drawn.
    }
  });
}

std::shared_ptr<const image::Pixels> Pictures::pixels_of(const draw::Source& source, const image::Level& level,
                                                         const Digest& key) {
  if (!source.texture) {
    if (forecast_ && source.picture->size.area() >= large_picture_pixels) decode_ahead();
    return source.picture->level(level, &threads_);
  }
  Kept& shown = kept(*source.texture);
  shown.levels.insert(key);
  if (shown.pixels.size().empty()) graphics_.device().read(*surface_of(*source.texture).texture, shown.pixels);
  return std::make_shared<const image::Pixels>(image::resize(shown.pixels, level, &threads_), shown.surface.opaque);
}

Sampled Pictures::sampled(const draw::Source& source, const Affine& to_own_uv, const Color& tint,
                          const PixelRect& drawn, const Rect& shown) {
  const draw::Wrap wrap = source.uv ? source.uv->wrap : draw::Wrap::clamp;
  const Affine to_uv =
      source.uv ? near_first_tile(source.uv->transform * to_own_uv, wrap, drawn.rect().center()) : to_own_uv;
  image::Level level = level_for(source, to_uv, shown);
  if (is_dry_run_) {
    if (source.picture && source.picture->drawing() == nullptr && source.picture->size.area() >= large_picture_pixels)
      wants_.push_back({source.picture, shared_level(source, level, source.picture->size)});
    return {.texture = graphics_.device().create({1, 1}, Format::rgba8)};
  }
  const auto to_texels = [&] {
    if (level.window == source.region.rect()) return Affine::scaling(level.size.vec()) * to_uv;
    return between(level.window, PixelRect::of(level.size).rect()) * Affine::onto(source.region.rect()) * to_uv;
  };
  const auto shade = [&](Upload upload, const PixelRect& region, draw::Wrap own_wrap) -> Sampled {
    return {.texture = std::move(upload.texture),
            .region = region,
            .filter = source.filter,
            .wrap = own_wrap,
            .tint = premultiplied(tint),
            .opaque = upload.opaque && wrap != draw::Wrap::transparent};
  };

  if (std::max(level.size.width, level.size.height) > limits::side) {
    // No texture holds it all, so one holds what is seen. If even that is too much, a smaller level must do.
    constexpr double lookup_reach = 2;
    const PixelRect seen =
        pixels_touched(to_texels().bounds(drawn.rect()).grown({lookup_reach, lookup_reach}), all_pixels);
    if (!drawn.empty() && !seen.empty() && std::max(seen.width, seen.height) <= limits::side) {
      return mapped(shade(excerpt(source, level, seen, wrap), PixelRect::of(seen.size()), draw::Wrap::clamp),
                    Affine::translation(-origin_of(seen)) * to_texels());
    }
    level.size = {std::min<int>(level.size.width, limits::side), std::min<int>(level.size.height, limits::side)};
  }
  const PixelSize whole = source.texture ? kept(*source.texture).surface.area.size() : source.picture->size;
  const image::Level held = shared_level(source, level, whole);
  const PixelRect region = held.is_all_of(whole) ? source.region : PixelRect::of(level.size);
  return mapped(shade(uploaded(source, held), region, wrap), to_texels());
}

template <class MakePixels>
Pictures::Upload Pictures::cached(const Digest& key, PixelSize size, const MakePixels& make) {
  return textures_.get(key, bytes_of(size), [&] {
    // What waits would keep the textures that make way.
    if (textures_.is_too_full_for(bytes_of(size))) graphics_.device().flush();
    ++graphics_.counts().uploads;
    const std::shared_ptr<const image::Pixels> pixels = make();
    return Upload{graphics_.device().upload({pixels, &pixels->bitmap}), pixels->opaque};
  });
}

Sampled Pictures::drawn_exactly(const draw::Source& source, const Affine& to_own_uv, const Color& tint,
                                const PixelRect& drawn) {
  const std::optional<Affine> from_own_uv = to_own_uv.inverse();
  if (is_dry_run_ || !from_own_uv) return sampled(source, to_own_uv, tint, drawn);
  const Affine to_texels = Affine::translation(-origin_of(drawn));
  Affine map = to_texels * *from_own_uv * between(source.region.rect(), {0, 0, 1, 1}) *
               Affine::scaling(source.picture->size.vec());
  // Without the noise of arithmetic, copies that lie whole pixels apart are drawn once.
  for (Vec2* const part : {&map.x_axis, &map.y_axis, &map.origin}) {
    constexpr double steps = 4096;
    *part = Vec2{std::round(part->x * steps) + 0.0, std::round(part->y * steps) + 0.0} / steps;
  }
  const image::Drawing& drawing = *source.picture->drawing();
  Upload upload =
      cached(drawing.key_of(map, drawn.size()), drawn.size(), [&] { return drawing.drawn(map, drawn.size()); });
  return mapped({.texture = std::move(upload.texture),
                 .region = PixelRect::of(drawn.size()),
                 .tint = premultiplied(tint),
                 .opaque = upload.opaque},
                to_texels);
}

Pictures::Upload Pictures::uploaded(const draw::Source& source, const image::Level& level) {
  if (source.texture) {
    const Surface& whole = surface_of(*source.texture);
    if (level.is_all_of(whole.texture->size())) return {whole.texture, whole.opaque};
    if (whole.texture->format() == Format::rgba32f && graphics_.working_format() == Format::rgba32f)
      return {float_level(source, level), whole.opaque};
  }
  const Digest key = level_key(source, level);
  return cached(key, level.size, [&] { return pixels_of(source, level, key); });
}

std::shared_ptr<const Texture> Pictures::float_level(const draw::Source& source, const image::Level& level) {
  Surface& made = float_levels_[level_key(source, level)];
  Surface larger = surface_of(*source.texture);
  larger.area = level.region;
  for (Rect window = level.window; made.area != PixelRect::of(level.size); window = made.area.rect()) {
    const auto halved = [](double side, int min) { return std::max(min, static_cast<int>(std::ceil(side / 2))); };
    const PixelRect half{0, 0, halved(window.width(), level.size.width), halved(window.height(), level.size.height)};
    made = graphics_.filled(render::sampled(larger, between(half.rect(), window)), half);
    larger = made;
  }
  return made.texture;
}

Pictures::Upload Pictures::excerpt(const draw::Source& source, const image::Level& level, const PixelRect& part,
                                   draw::Wrap wrap) {
  const Digest whole_key = level_key(source, level);
  const Digest key = Hasher().add(image::Level::of(part, level.size).key(whole_key)).add(wrap).digest();
  return cached(key, part.size(), [&] {
    const auto& whole =
        long_levels_.get(whole_key, bytes_of(level.size), [&] { return pixels_of(source, level, key); });
    return std::make_shared<const image::Pixels>(copy_wrapped(whole->bitmap, part, wrap), whole->opaque);
  });
}

}  // namespace offstage::render
