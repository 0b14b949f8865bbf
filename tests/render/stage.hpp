#pragma once

#include <gtest/gtest.h>

#include <array>
#include <functional>

#include "render/renderer.hpp"
#include "support/renderer_choice.hpp"

// Builds display lists by hand, draws them, and compares the result with a formula.
namespace offstage::render::stage {

/// Premultiplied, from 0 to 255.
using Levels = std::array<double, 4>;
using Formula = std::function<Levels(int x, int y)>;
using Picture = std::shared_ptr<const image::Picture>;

inline constexpr Color red{1, 0, 0, 1};
inline constexpr Color blue{0, 0, 1, 1};

/// The thread's one renderer: the one that this run is for, unless `start_renderer` has made another.
Renderer& renderer();
void start_renderer(const Choice& choice = test::chosen_renderer(), int threads = 1);
image::Bitmap drawn(PixelSize size, draw::Items items, Color background = {});
/// What drawing adds to the counts.
Counts work_of(PixelSize size, draw::Items items, Color background = {});

Picture picture_of(PixelSize size, const Formula& formula);
/// Different in every pixel and channel, and opaque.
Levels noise(int x, int y);
constexpr Levels white(double share) { return {255 * share, 255 * share, 255 * share, 255 * share}; }

draw::Item box(const Rect& rect, draw::Paint paint = Color::white(), const Affine& transform = {}, Vec2 radii = {});
draw::Source source_of(const Picture& picture);
draw::Item sprite(const draw::Source& source, const Rect& rect, const Affine& transform = {});
draw::Item layer(draw::Items items, std::vector<draw::Pass> passes, const Affine& transform = {},
                 std::optional<Rect> box = {});
draw::Item blended(draw::Item item, draw::Blend blend);
Affine turned(double degrees, Vec2 to);
Vec2 centre(int x, int y);

Levels at(const image::Bitmap& bitmap, int x, int y);
testing::AssertionResult matches(const image::Bitmap& bitmap, const Formula& expected, double tolerance);
/// The share of a pixel that a shape covers, by counting points.
double share_inside(const RoundRect& shape, const Affine& transform, int x, int y);
/// The value at `place` of a blurred band that is 1 between `from` and `to`.
double blurred_band(double place, double from, double to, double sigma);

}  // namespace offstage::render::stage
