#include "render/stage.hpp"

#include <cmath>
#include <numbers>

namespace offstage::render::stage {
namespace {

struct Held {
  ThreadPool threads;
  std::unique_ptr<Renderer> renderer;
};

Held& held() {
  static Held one;
  return one;
}

/// Ends the renderer while the driver is still loaded.
class Teardown : public testing::Environment {
  void TearDown() override { held().renderer.reset(); }
};
const testing::Environment* const teardown = testing::AddGlobalTestEnvironment(new Teardown);

}  // namespace

Renderer& renderer() {
  if (!held().renderer) start_renderer();
  return *held().renderer;
}

void start_renderer(const Choice& choice, int threads) {
  held().renderer.reset();
  held().threads.resize(threads);
  held().renderer = std::make_unique<Renderer>(choice, held().threads);
}

image::Bitmap drawn(PixelSize size, draw::Items items, Color background) {
  image::Bitmap result;
  renderer().draw({size, background, std::move(items)}, result);
  return result;
}

Counts work_of(PixelSize size, draw::Items items, Color background) {
  const Counts before = renderer().counts();
  drawn(size, std::move(items), background);
  const Counts& after = renderer().counts();
  return {after.draw_calls - before.draw_calls, after.uploads - before.uploads, after.programs - before.programs,
          after.layers - before.layers, after.layer_pixels - before.layer_pixels};
}

Picture picture_of(PixelSize size, const Formula& formula) {
  image::Bitmap bitmap(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Levels levels = formula(x, y);
      const auto byte = [&](int channel) { return static_cast<std::uint8_t>(levels[channel]); };
      bitmap.row(y)[x] = {byte(0), byte(1), byte(2), byte(3)};
    }
  }
  return image::picture_of(std::move(bitmap));
}

Levels noise(int x, int y) {
  std::uint32_t bits = static_cast<std::uint32_t>(x) * 2654435761U + static_cast<std::uint32_t>(y) * 40503U + 1;
  bits = (bits ^ (bits >> 15)) * 2246822519U;
  const auto level = [&](int shift) { return static_cast<double>((bits >> shift) & 255); };
  return {level(8), level(16), level(24), 255};
}

draw::Item box(const Rect& rect, draw::Paint paint, const Affine& transform, Vec2 radii) {
  return {draw::Box{{rect, radii}, std::move(paint)}, transform};
}

draw::Source source_of(const Picture& picture) { return {picture, PixelRect::of(picture->size)}; }

draw::Item sprite(const draw::Source& source, const Rect& rect, const Affine& transform) {
  return {draw::Sprite{source, {rect, {}}}, transform};
}

draw::Item layer(draw::Items items, std::vector<draw::Pass> passes, const Affine& transform, std::optional<Rect> box) {
  return {draw::Layer{std::move(items), box, std::move(passes)}, transform};
}

draw::Item blended(draw::Item item, draw::Blend blend) {
  item.blend = blend;
  return item;
}

Affine turned(double degrees, Vec2 to) { return Affine::translation(to) * Affine::rotation(degrees); }

Vec2 centre(int x, int y) { return {x + 0.5, y + 0.5}; }

Levels at(const image::Bitmap& bitmap, int x, int y) {
  const image::Rgba8 pixel = bitmap.row(y)[x];
  return {1.0 * pixel.red, 1.0 * pixel.green, 1.0 * pixel.blue, 1.0 * pixel.alpha};
}

testing::AssertionResult matches(const image::Bitmap& bitmap, const Formula& expected, double tolerance) {
  double worst = tolerance;
  testing::AssertionResult result = testing::AssertionSuccess();
  for (int y = 0; y < bitmap.height(); ++y) {
    for (int x = 0; x < bitmap.width(); ++x) {
      const Levels got = at(bitmap, x, y);
      const Levels wanted = expected(x, y);
      for (std::size_t i = 0; i < got.size(); ++i) {
        if (std::abs(got[i] - wanted[i]) <= worst) continue;
        worst = std::abs(got[i] - wanted[i]);
        result = testing::AssertionFailure()
                 << "channel " << i << " at " << x << ", " << y << " is " << got[i] << ", not " << wanted[i];
      }
    }
  }
  return result;
}

double share_inside(const RoundRect& shape, const Affine& transform, int x, int y) {
  const Affine to_shape = transform.inverse().value_or(Affine{});
  const Vec2 half = shape.rect.size() / 2;
  const Vec2 middle = shape.rect.center();
  // A Fibonacci lattice: no two of its points share a row or a column.
  constexpr int points = 610;
  int inside = 0;
  for (int i = 0; i < points; ++i) {
    const Vec2 p = to_shape.point({x + (i + 0.5) / points, y + (i * 377 % points + 0.5) / points}) - middle;
    const Vec2 beyond{std::abs(p.x) - half.x, std::abs(p.y) - half.y};
    if (beyond.x > 0 || beyond.y > 0) continue;
    const Vec2 corner = beyond + shape.radii.each[0];
    if (corner.x <= 0 || corner.y <= 0 || length(corner / shape.radii.each[0]) <= 1) ++inside;
  }
  return static_cast<double>(inside) / points;
}

double blurred_band(double place, double from, double to, double sigma) {
  const double unit = sigma * std::numbers::sqrt2;
  return (std::erf((place - from) / unit) - std::erf((place - to) / unit)) / 2;
}

}  // namespace offstage::render::stage
