#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "render/stage.hpp"

// The CPU gives the same bytes however it works, and GL is held to them.
namespace offstage::render::stage {
namespace {

using draw::Blend;
using draw::Factor;

constexpr PixelSize sheet_size{333, 401};

class RandomItems {
 public:
  explicit RandomItems(std::uint64_t number) : seed_(Seed().with(number)) {}

  draw::Items several(int count) {
    draw::Items items;
    for (int i = 0; i < count; ++i) items.push_back(next());
    return items;
  }

 private:
  double between(double low, double high) { return low + (high - low) * seed_.with(++drawn_).uniform(); }
  int below(int count) { return static_cast<int>(between(0, count)); }
  Color color() { return {between(0, 1), between(0, 1), between(0, 1), below(2) == 0 ? 1 : between(0, 1)}; }

  RoundRect shape() {
    const Vec2 size{between(0.2, 300), between(0.2, 270)};
    return {Rect::of({}, size), below(2) == 0 ? Vec2{} : Vec2{between(0, 0.5), between(0, 0.5)} * size};
  }

  draw::Paint paint() {
    if (below(2) == 0) return color();
    draw::Gradient gradient{static_cast<draw::Gradient::Kind>(below(3)), {between(0, 50), 0}, {between(60, 200), 30}};
    gradient.spread = static_cast<draw::Gradient::Spread>(below(3));
    const int stops = 2 + below(4);
    for (int i = 0; i < stops; ++i) gradient.stops.push_back({(i + between(0, 0.5)) / stops, color()});
    return std::make_shared<const draw::Gradient>(gradient);
  }

  Blend blend() {
    const std::array named{Blend::add(), Blend::multiply(), Blend::screen(), Blend::erase(), Blend::replace()};
    if (below(2) == 0) return Blend::normal();
    if (below(2) == 0) return named.at(below(named.size()));
    if (below(2) == 0) return {.mode = static_cast<draw::BlendMode>(1 + below(4))};
    return {static_cast<Factor>(below(11)), static_cast<Factor>(below(10))};
  }

  static draw::Source smooth_source() {
    return source_of(picture_of({40, 30}, [](int x, int y) { return Levels{5.0 * x, 6.0 * y, 90, 200.0 + y}; }));
  }

  draw::Item next() {
    const Vec2 at{between(-40, 300), between(-20, 390)};
    draw::Item item{.transform = below(2) == 0 ? Affine::translation(at) : turned(between(0, 360), at)};
    item.tint = below(3) == 0 ? color() : Color::white();
    item.blend = blend();
    const draw::Mesh triangle{{{{0, 0}, {}, red}, {{90, 3}, {}, blue}, {{5, 70}}}, {0, 1, 2}};
    const auto inner = [&] {
      return draw::Items{{draw::Box{shape(), paint()}, item.transform}, {triangle, item.transform}};
    };
    switch (below(12)) {
      case 0: item.what = draw::Outline{std::make_shared<Path>(Path::of(shape())), Pen{between(1, 40)}, paint()}; break;
      case 1: item.what = draw::Sprite{smooth_source(), {{0, 0, 130, 60}, below(2) == 0 ? Vec2{} : Vec2{9, 9}}}; break;
      case 2: item.what = triangle; break;
      case 3: item.what = draw::Clip{shape(), inner()}; break;
      case 4: item.what = draw::Layer{.items = inner(), .mask = inner()}; break;
      case 5: item.what = draw::Layer{.items = inner(), .passes = {draw::Shadow{{3.5, 2}, 0, color()}}}; break;
      case 6:
        item.what =
            draw::Layer{.items = inner(), .passes = {draw::Shadow{{3, 2}, 2, color(), between(-4, 14), below(2) == 0}}};
        break;
      case 7:
        item.what =
            draw::Layer{.items = inner(), .passes = {draw::Perspective{between(-50, 50), between(-50, 50), 400}}};
        break;
      case 8: {
        draw::Source source = smooth_source();
        source.uv = {Affine::translation({between(-2, 2), 0.3}) * Affine::scaling({between(0.5, 12), 2}),
                     static_cast<draw::Wrap>(below(4))};
        item.what = draw::Sprite{source, {{0, 0, 230, 160}, {}}};
        break;
      }
      default: item.what = draw::Box{shape(), paint()};
    }
    return item;
  }

  Seed seed_;
  std::uint64_t drawn_ = 0;
};

std::vector<image::Bitmap> random_sheets(const Choice& choice, int threads = 1) {
  start_renderer(choice, threads);
  std::vector<image::Bitmap> sheets;
  for (std::uint64_t number = 0; number < 40; ++number) {
    const Color background{0.2, 0.5, 0.7, static_cast<double>(number % 3) / 2};
    sheets.push_back(drawn(sheet_size, RandomItems(number).several(6), background));
  }
  start_renderer();
  return sheets;
}

/// The share of the pixels in which a channel differs by more than `levels`.
double share_apart(const image::Bitmap& one, const image::Bitmap& other, int levels) {
  const auto is_apart = [&](image::Rgba8 a, image::Rgba8 b) {
    return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue),
                     std::abs(a.alpha - b.alpha)}) > levels;
  };
  return std::inner_product(one.pixels().begin(), one.pixels().end(), other.pixels().begin(), 0.0, std::plus(),
                            is_apart) /
         static_cast<double>(one.size().area());
}

TEST(Devices, TheCpuGivesTheSameBytesWithAnyInstructionsAndThreads) {
  if (test::chosen_renderer().uses_gl) GTEST_SKIP();
  const std::vector<image::Bitmap> expected = random_sheets({});
  for (const auto& [simd, threads] : {std::pair(Simd::baseline, 2), {Simd::ssse3, 3}, {Simd::avx2, 7}}) {
    const std::vector<image::Bitmap> sheets = random_sheets({.simd = std::min(simd, best_simd())}, threads);
    for (std::size_t i = 0; i < sheets.size(); ++i)
      EXPECT_EQ(share_apart(sheets[i], expected[i], 0), 0) << "sheet " << i << ", " << threads << " threads";
  }
}

TEST(Devices, GlDiffersOnlyByRounding) {
  if (!test::chosen_renderer().uses_gl) GTEST_SKIP();
  const std::vector<image::Bitmap> expected = random_sheets({});
  const std::vector<image::Bitmap> sheets = random_sheets(test::chosen_renderer());
  for (std::size_t i = 0; i < sheets.size(); ++i)
    EXPECT_LE(share_apart(sheets[i], expected[i], 3), 0.001) << "sheet " << i;
}

}  // namespace
}  // namespace offstage::render::stage
