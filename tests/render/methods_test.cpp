#include <algorithm>

#include "base/random.hpp"
#include "render/stage.hpp"

// The CPU and GL draw the same patches, and hand pixels to each other in the middle of a frame.
namespace offstage::render::stage {
namespace {

using draw::Blend;
using draw::Factor;

constexpr PixelSize sheet_size{333, 101};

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
    const Vec2 size{between(0.2, 300), between(0.2, 70)};
    return {Rect::of({}, size), below(2) == 0 ? Vec2{} : Vec2{between(0, 0.5), between(0, 0.5)} * size};
  }

  draw::Paint paint() {
    if (below(2) == 0) return color();
    draw::Gradient gradient{static_cast<draw::Gradient::Kind>(below(2)), {between(0, 50), 0}, {between(60, 200), 30}};
    const int stops = 2 + below(4);
    for (int i = 0; i < stops; ++i) gradient.stops.push_back({(i + between(0, 0.5)) / stops, color()});
    return std::make_shared<const draw::Gradient>(gradient);
  }

  Blend blend() {
    const std::array named{Blend::add(), Blend::multiply(), Blend::screen(), Blend::erase(), Blend::replace()};
    if (below(2) == 0) return Blend::normal();
    if (below(2) == 0) return named.at(below(named.size()));
    return {static_cast<Factor>(below(11)), static_cast<Factor>(below(10))};
  }

  static draw::Source smooth_source() {
    return source_of(picture_of({40, 30}, [](int x, int y) { return Levels{5.0 * x, 6.0 * y, 90, 200.0 + y}; }));
  }

  draw::Item next() {
    const Vec2 at{between(-40, 300), between(-20, 90)};
    draw::Item item{.transform = below(2) == 0 ? Affine::translation(at) : turned(between(0, 360), at)};
    item.tint = below(3) == 0 ? color() : Color::white();
    item.blend = blend();
    const draw::Mesh triangle{{{{0, 0}, {}, red}, {{90, 3}, {}, blue}, {{5, 70}}}, {0, 1, 2}};
    const auto inner = [&] {
      return draw::Items{{draw::Box{shape(), paint()}, item.transform}, {triangle, item.transform}};
    };
    switch (below(8)) {
      case 0: item.what = draw::Outline{std::make_shared<Path>(Path::of(shape())), Pen{between(1, 40)}, paint()}; break;
      case 1: item.what = draw::Sprite{smooth_source(), {{0, 0, 130, 60}, below(2) == 0 ? Vec2{} : Vec2{9, 9}}}; break;
      case 2: item.what = triangle; break;
      case 3: item.what = draw::Clip{shape(), inner()}; break;
      case 4: item.what = draw::Layer{.items = inner(), .mask = inner()}; break;
      case 5: item.what = draw::Layer{.items = inner(), .passes = {draw::Shadow{{3.5, 2}, 0, color()}}}; break;
      default: item.what = draw::Box{shape(), paint()};
    }
    return item;
  }

  Seed seed_;
  std::uint64_t drawn_ = 0;
};

std::vector<image::Bitmap> random_sheets(Method method) {
  std::vector<image::Bitmap> sheets;
  for (std::uint64_t number = 0; number < 40; ++number) {
    const Color background{0.2, 0.5, 0.7, static_cast<double>(number % 3) / 2};
    sheets.push_back(drawn(sheet_size, RandomItems(number).several(5), background, method));
  }
  return sheets;
}

void expect_sheets_like_the_processors(Method method, double tolerance) {
  const std::vector<image::Bitmap> expected = random_sheets(Method::processor);
  const std::vector<image::Bitmap> sheets = random_sheets(method);
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    EXPECT_TRUE(matches(sheets[i], [&](int x, int y) { return at(expected[i], x, y); }, tolerance)) << "sheet " << i;
  }
}

TEST(Methods, VectorCodeGivesThePortableCodesBytes) { expect_sheets_like_the_processors(Method::portable, 0); }

TEST(Methods, GlDiffersOnlyByRounding) { expect_sheets_like_the_processors(Method::gl, 4); }

TEST(Methods, TheProcessorNeedsNoShaderForShapesPicturesAndShadows) {
  const auto ramp =
      std::make_shared<const draw::Gradient>(draw::Gradient{.to = {90, 0}, .stops = {{0, red}, {1, blue}}});
  const draw::Item photo{draw::Sprite{source_of(picture_of({50, 50}, noise)), {{0, 0, 30, 30}, {15, 15}}}};
  const draw::Items items{box({0, 0, 90, 60}, ramp),
                          layer({photo}, {draw::Shadow{{2, 2}, 3, red}}),
                          {draw::Clip{{{5, 5, 50, 50}, {9, 9}}, {blended(photo, Blend::multiply())}}}};
  renderer(Method::processor, true);
  EXPECT_EQ(work_of({90, 60}, items, {}, Method::processor).programs, 0);
  EXPECT_GT(work_of({90, 60}, items, {}, Method::gl).programs, 0);
}

}  // namespace
}  // namespace offstage::render::stage
