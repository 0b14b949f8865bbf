#include <malloc.h>

#include <cmath>
#include <stdexcept>

#include "render/stage.hpp"
#include "support/failure.hpp"
#include "support/renderer_choice.hpp"

namespace offstage::render::stage {
namespace {

using draw::Blend;
using draw::PixelFormat;

constexpr draw::Storage halves{PixelFormat::rgba16f};

/// Draws a texture under a new id, and gives all of it.
draw::Source kept(PixelSize size, draw::Items items, draw::Storage storage = {}) {
  static std::uint64_t count = 0;
  const draw::TextureId id{Hasher().add(++count).digest()};
  renderer().draw_texture(id, {size, {}, std::move(items)}, storage);
  return {.region = PixelRect::of(size), .texture = id};
}

draw::Item unscaled(draw::Source source) {
  source.filter = draw::Filter::nearest;
  return sprite(source, source.region.rect());
}

image::Bitmap shown(const draw::Source& source) {
  return drawn(source.region.size(), {sprite(source, source.region.rect())});
}

Formula pixels_of(const image::Bitmap& bitmap) {
  return [&bitmap](int x, int y) { return at(bitmap, x, y); };
}

Formula plain(const Levels& levels) {
  return [levels](int, int) { return levels; };
}

/// Each frame is made of the one before, which is then released.
draw::Source persisted(draw::Source source, int frames, draw::Storage storage,
                       const std::function<draw::Items(const draw::Source&)>& next) {
  for (int frame = 0; frame < frames; ++frame) {
    const draw::Source before = std::exchange(source, kept(source.region.size(), next(source), storage));
    renderer().release(before.texture.value_or(draw::TextureId{}));
  }
  return source;
}

TEST(Textures, ShowAsPicturesDo) {
  const draw::Source picture = source_of(picture_of({301, 203}, noise));
  const draw::Source texture = kept({301, 203}, {unscaled(kept({301, 203}, {unscaled(picture)}))});
  EXPECT_TRUE(matches(shown(texture), noise, 0));
  const auto uses = [](draw::Source source) {
    draw::Items items{sprite(source, {0, 0, 150, 140}), sprite(source, {0, 0, 9, 7})};
    source.region = {20, 30, 90, 70};
    items.push_back(sprite(source, {0, 0, 60, 50}, turned(20, {40, 0})));
    items.push_back(sprite(source, {0, 80, 50, 140}));
    std::get<draw::Sprite>(items.back().what).slice = {{0.2, 0.2, 0.8, 0.8}, {18, 94, 32, 126}};
    items.push_back({draw::Mesh{{{{100, 0}, {0, 0}}, {{150, 0}, {1, 0}}, {{150, 60}, {1, 1}}}, {0, 1, 2}, source}});
    source.uv = {Affine::scaling({2, 2}), draw::Wrap::mirror};
    items.push_back(sprite(source, {60, 70, 260, 230}));
    return drawn({150, 140}, items);
  };
  EXPECT_TRUE(matches(uses(texture), pixels_of(uses(picture)), 0));
  if (!test::chosen_renderer().uses_gl) return;
  EXPECT_EQ(work_of({64, 64}, draw::Items(50, sprite(texture, {0, 0, 20, 20}, turned(9, {9, 9})))).draw_calls, 1);
}

TEST(Textures, ThatAreNotKeptAreAnError) {
  const draw::TextureId id{Hasher().add("gone").digest()};
  renderer().draw_texture(id, {{2, 2}, red, {}}, {});
  renderer().release(id);
  EXPECT_THROW(shown({.region = {0, 0, 2, 2}, .texture = id}), std::logic_error);
  EXPECT_THROW(renderer().release(id), std::logic_error);
}

TEST(Textures, RoundToTheNearestLevel) {
  const auto ramp = [](int x, int y) { return Levels{1.0 * std::min(x, y), 1.0 * std::min(x, y), 0, 1.0 * y}; };
  const auto rounded = [&](PixelFormat format) {
    return shown(kept({256, 256}, {unscaled(source_of(picture_of({256, 256}, ramp)))}, {format}));
  };
  const auto level = [](double byte, int top) { return std::round(std::round(byte * top / 255) * 255 / top); };
  const auto fours = [&](int x, int y) {
    return Levels{level(std::min(x, y), 15), level(std::min(x, y), 15), 0, level(y, 15)};
  };
  const auto opaque = [&](int x, int y) {
    return Levels{level(std::min(x, y), 31), level(std::min(x, y), 63), 0, 255};
  };
  EXPECT_TRUE(matches(rounded(PixelFormat::rgba16f), ramp, 0));
  EXPECT_TRUE(matches(rounded(PixelFormat::rgba4444), fours, 0));
  EXPECT_TRUE(matches(rounded(PixelFormat::rgb565), opaque, 0));
  const image::Bitmap one_bit = rounded(PixelFormat::rgb5a1);
  for (int x = 0; x < 256; ++x) {
    EXPECT_EQ(at(one_bit, x, 255), (Levels{level(x, 31), level(x, 31), 0, 255}));
    EXPECT_EQ(at(one_bit, x, 127), white(0));
  }
  EXPECT_EQ(at(one_bit, 255, 128), (Levels{255, 255, 0, 255}));
}

TEST(Textures, DitherKeepsTheMeanAndThenChangesNothing) {
  const auto steps = [](int x, int) { return white((std::floor(x / 4.0) + 0.5) / 255); };
  const draw::Source source = source_of(picture_of({1024, 4}, steps));
  for (const auto& [format, tolerance] :
       {std::pair{PixelFormat::rgba4444, 0.6}, {PixelFormat::rgb565, 0.3}, {PixelFormat::rgb5a1, 8}}) {
    const draw::Source once = kept({1024, 4}, {unscaled(source)}, {format, true});
    const image::Bitmap result = shown(once);
    for (int step = 0; step < 256; ++step) {
      double sum = 0;
      for (int i = 0; i < 16; ++i) sum += at(result, step * 4 + i % 4, i / 4)[0];
      EXPECT_NEAR(sum / 16, step, tolerance);
    }
    const draw::Item moved = sprite(once, {-1, 0, 1023, 4});
    const auto same = [&](int x, int y) { return at(result, x + 1, y); };
    EXPECT_TRUE(matches(shown(kept({1023, 4}, {moved}, {format, true})), same, 0));
  }
}

TEST(Textures, OfHalvesBuildUpAndFadeThroughPassesAndReductions) {
  const draw::Item faint = box({0, 0, 8, 8}, Color{1, 1, 1, 0.001});
  const draw::Blur blur{{1, 1}, draw::Blur::Edge::clamp};
  const draw::Source painted = persisted(kept({8, 8}, {}, halves), 200, halves, [&](const draw::Source& before) {
    return draw::Items{layer({unscaled(before), faint}, {blur}, {}, Rect{0, 0, 8, 8})};
  });
  EXPECT_TRUE(matches(shown(painted), plain(white(1 - std::pow(0.999, 200))), 1));

  const draw::Item erase = blended(box({0, 0, 8, 8}, Color{1, 1, 1, 0.01}), Blend::erase());
  const auto fade = [&](const draw::Source& before) { return draw::Items{unscaled(before), erase}; };
  EXPECT_TRUE(matches(shown(persisted(painted, 500, halves, fade)), plain(white(0)), 0));

  const draw::Item reduced = blended(sprite(kept({8, 8}, {faint}, halves), {0, 0, 1, 1}), Blend::add());
  EXPECT_TRUE(matches(shown(kept({1, 1}, draw::Items(200, reduced), halves)), plain(white(0.2)), 0.5));
}

TEST(Textures, OfHalvesAndMeansSurviveLargeCopies) {
  const PixelSize size{150, 130};
  const draw::Items picture{unscaled(source_of(picture_of(size, noise)))};
  EXPECT_TRUE(matches(drawn(size, {{draw::Mean{std::vector(3, picture)}}}), noise, 0));
  const auto paint = [](const draw::Source& before) {
    return draw::Items{unscaled(before), box(before.region.rect(), Color{1, 1, 1, 0.001})};
  };
  EXPECT_TRUE(matches(shown(persisted(kept(size, {}, halves), 20, halves, paint)), plain(white(0.0198)), 0.5));
}

TEST(Pictures, TallerThanAnyTextureShowThePartInView) {
  const int height = renderer().driver().largest_side + 3'000;
  const draw::Source whole = source_of(picture_of({8, height}, noise));
  const auto from_row = [&](const draw::Source& source, int row) {
    return drawn({8, 8}, {sprite(source, source.region.rect(), Affine::translation({0, -static_cast<double>(row)}))});
  };
  EXPECT_TRUE(matches(from_row(whole, height - 8), [&](int x, int y) { return noise(x, y + height - 8); }, 0));

  draw::Source scrolled = whole;
  scrolled.uv = {Affine::translation({0, -4.0 / height}), draw::Wrap::repeat};
  EXPECT_TRUE(matches(from_row(scrolled, 0), [&](int x, int y) { return noise(x, (y - 4 + height) % height); }, 0));
  scrolled.uv->wrap = draw::Wrap::mirror;
  EXPECT_TRUE(matches(from_row(scrolled, 0), [](int x, int y) { return noise(x, y < 4 ? 3 - y : y - 4); }, 0));
  scrolled.uv->wrap = draw::Wrap::transparent;
  EXPECT_TRUE(matches(from_row(scrolled, 0), [](int x, int y) { return y < 4 ? white(0) : noise(x, y - 4); }, 0));
}

TEST(Pictures, TallerThanAnyTextureCanBeReduced) {
  const int side = renderer().driver().largest_side + 8;
  draw::Source stripes = source_of(picture_of({4, 2 * side}, [&](int, int y) { return white(y < side ? 1 : y % 2); }));
  const auto halved = sprite(stripes, {0, 0, 2, static_cast<double>(side)}, Affine::translation({0, 4 - side / 2.0}));
  EXPECT_TRUE(matches(drawn({2, 8}, {halved}), [](int, int y) { return white(y < 4 ? 1 : 0.5); }, 1));
  stripes.filter = draw::Filter::nearest;
  EXPECT_EQ(at(drawn({2, 8}, {sprite(stripes, {0, 0, 2, 8})}), 0, 3), white(1));
}

TEST(Textures, OfHalvesStopAtOne) {
  const draw::Item add = blended(box({0, 0, 1, 1}), Blend::add());
  const draw::Item erase = blended(box({0, 0, 1, 1}, Color{0, 0, 0, 0.6}), Blend::erase());
  EXPECT_TRUE(matches(shown(kept({1, 1}, {add, add, erase}, halves)), plain(white(0.4)), 0.5));
}

TEST(Textures, PersistByACopyAndInSteadyMemory) {
  const PixelSize size{150, 130};
  draw::Source source = kept(size, {unscaled(source_of(picture_of(size, noise)))});
  const Counts start = renderer().counts();
  source = persisted(source, 10, {}, [](const draw::Source& before) { return draw::Items{unscaled(before)}; });
  EXPECT_EQ(renderer().counts().layers - start.layers, 10);
  EXPECT_LE(renderer().counts().draw_calls - start.draw_calls, 20);  // Each frame is a clear and a copy.
  EXPECT_EQ(renderer().counts().uploads, start.uploads);
  EXPECT_TRUE(matches(shown(source), noise, 0));

  const auto feed_back = [](const draw::Source& before) {
    return draw::Items{sprite(before, {0, 0, 140, 129}), sprite(before, {0, 0, 100, 100})};
  };
  const auto bytes_in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  source = persisted(source, 100, {}, feed_back);
  const std::size_t settled = bytes_in_use();
  persisted(source, 200, {}, feed_back);
  EXPECT_LT(bytes_in_use(), settled + (4 << 20));  // Either level, if it stayed, would take twice that.
}

TEST(Means, AreExactAndApplyTheirOwnerOnce) {
  const draw::Items picture{unscaled(source_of(picture_of({16, 16}, noise)))};
  for (const std::size_t count : {1, 7, 4096}) {
    EXPECT_TRUE(matches(drawn({16, 16}, {{draw::Mean{std::vector(count, picture)}}}), noise, 0)) << count;
  }
  draw::Mean sweep;
  for (int i = 0; i < 600; ++i) sweep.samples.push_back(draw::Items(2, box({0, 0, 1.0 + i % 5, 1})));
  const auto share = [](int x) { return std::max(0, 5 - x) / 5.0; };
  const auto halved = [&](int x, int) { return white(share(x) / 2); };
  EXPECT_TRUE(matches(drawn({8, 1}, {{sweep, {}, {1, 1, 1, 0.5}}}), halved, 0.6));
  const auto replaced = [&](int x, int) { return Levels{255 * share(x), 0, 255 * (1 - share(x)), 255}; };
  EXPECT_TRUE(matches(drawn({8, 1}, {{sweep, {}, red, Blend::replace()}}, blue), replaced, 1));
  EXPECT_LT(work_of({500, 500}, {{sweep}}).layer_pixels, 500 * 500 + 601 * 12);
  EXPECT_TRUE(matches(drawn({1, 1}, {{draw::Mean{}}}), plain(white(0)), 0));
  const auto too_many = [&] { drawn({1, 1}, {{draw::Mean{std::vector(4097, picture)}}}); };
  EXPECT_TRUE(test::mentions(test::failure_of(too_many), {"4097", "limit"}));
}

TEST(Lookups, WithoutABoxTurnTheContentsBounds) {
  const draw::Item content = sprite(source_of(picture_of({12, 6}, noise)), {3, 2, 15, 8});
  const draw::Lookup half_turn{.uv = {Affine::translation({1, 1}) * Affine::scaling({-1, -1})}};
  const auto expected = [](int x, int y) {
    return x >= 3 && x < 15 && y >= 2 && y < 8 ? noise(14 - x, 7 - y) : white(0);
  };
  EXPECT_TRUE(matches(drawn({18, 10}, {layer({content}, {half_turn})}), expected, 1));
}

}  // namespace
}  // namespace offstage::render::stage
