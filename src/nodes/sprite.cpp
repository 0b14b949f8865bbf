#include <algorithm>

#include "nodes/kinds.hpp"
#include "nodes/radius.hpp"
#include "nodes/source.hpp"
#include "nodes/style.hpp"
#include "scene/evaluate/painter.hpp"

namespace offstage::nodes {

enum class Fit : std::uint8_t { fill, contain, cover };

}  // namespace offstage::nodes

template <>
inline constexpr auto offstage::spec::names_of<offstage::nodes::Fit> = names("fill", "contain", "cover");

namespace offstage::nodes {
namespace {

Rect centred(Vec2 centre, Vec2 size) { return Rect::of(centre - size / 2, size); }

/// Mirrors about the middle of a box.
Affine mirroring(std::array<bool, 2> flip, Vec2 size) {
  return {{flip[0] ? -1.0 : 1.0, 0}, {0, flip[1] ? -1.0 : 1.0}, {flip[0] ? size.x : 0, flip[1] ? size.y : 0}};
}

/// What is left of a box inside `[left, top, right, bottom]`. Margins that do not fit shrink together.
Rect inside_margins(Vec2 size, std::array<double, 4> margins) {
  const auto [left, top, right, bottom] = margins;
  const double across = left + right > size.x ? size.x / (left + right) : 1;
  const double down = top + bottom > size.y ? size.y / (top + bottom) : 1;
  return {left * across, top * down, size.x - right * across, size.y - bottom * down};
}

struct SpriteNode final : scene::FramedContent {
  Source source;
  std::optional<Animated<spec::Lengths>> size;
  Fit fit = Fit::fill;
  Animated<std::array<bool, 2>> flip;
  std::optional<Animated<std::array<double, 4>>> slice;
  Radius radius;
  std::shared_ptr<const Stroke> stroke;

  static const spec::FieldTable<SpriteNode>& table() {
    using spec::field;
    static const spec::FieldTable<SpriteNode> table(
        "Sprite node",
        "A picture. Upright, it covers whole pixels by their centres, so tiles have no seams; turned, its edge is "
        "antialiased.",
        {spec::fields_of<&SpriteNode::source>(),
         field<&SpriteNode::size>("size", "Its box; without it, the source's own size").at_least(0),
         field<&SpriteNode::fit>("fit", "Stretches to the box, or keeps its shape, centred inside it or over it"),
         field<&SpriteNode::flip>("flip", "Mirrors the picture along x and y, and leaves the children"),
         field<&SpriteNode::slice>("slice",
                                   "`[left, top, right, bottom]`: margins of the source that are not stretched")
             .at_least(0),
         field<&SpriteNode::radius>("radius", Radius::help).at_least(0),
         field<&SpriteNode::stroke>("stroke", "Paints the outline of what it shows, over the picture")});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    if (!Source::is_named(value))
      reader.fail(value, R"(a sprite needs an "image", a "texture", or an "atlas" and a "frame")");
    const std::size_t failures = reader.failures();
    source.finish(reader, value);
    if (!slice) return;
    if (fit != Fit::fill)
      reader.fail(value.place_of("fit"), R"("slice" fills the box, so it cannot have another "fit")");
    if (!source.exists() || reader.failures() != failures) return;
    const auto [left, top, right, bottom] = slice->initial();
    if (const Vec2 whole = source.part({}).size(); left + right > whole.x || top + bottom > whole.y) {
      reader.fail(value.place_of("slice"),
                  "the slice's margins, {} across and {} down, do not fit in the source, which is {} x {}",
                  left + right, top + bottom, whole.x, whole.y);
    }
  }

  bool is_picture() const override { return true; }

  scene::Flipbook& flipbook() override { return source.flipbook; }
  const scene::Flipbook& flipbook() const override { return source.flipbook; }

  scene::Box box(const scene::Room& room) const override {
    const Vec2 sides = room.size(size ? room.resolve(*size) : source.part(room.when).size());
    return scene::Box::of_size(sides, radius.at(room.when, sides));
  }

  void paint(scene::Painter& painter) const override {
    const Instant& when = painter.when();
    const Rect box = painter.box().shape.rect;
    const Vec2 natural = source.part(when).size();
    if (box.empty() || natural == Vec2{}) return;

    const Vec2 stretch = box.size() / natural;
    Vec2 drawn = box.size();
    if (fit == Fit::contain) drawn = natural * std::min(stretch.x, stretch.y);
    if (fit == Fit::cover) drawn = natural * std::max(stretch.x, stretch.y);
    const scene::Coordinates coordinates = painter.placement().coordinates;
    const RoundRect on_screen = fit == Fit::contain ? RoundRect{centred(box.center(), drawn), radius.at(when, drawn)}
                                                    : upright_shape(coordinates, painter.box().shape);
    paint_picture(painter, on_screen, natural, drawn);
    if (stroke) stroke->paint(painter, std::make_shared<const Path>(Path::of(upright_shape(coordinates, on_screen))));
  }

  /// `drawn` is the size that the whole of the source, `natural`, is stretched to.
  void paint_picture(scene::Painter& painter, const RoundRect& on_screen, Vec2 natural, Vec2 drawn) const {
    std::optional<Source::Shown> shown = source.at(painter, drawn);
    if (!shown) return;
    const Instant& when = painter.when();
    const Rect box = painter.box().shape.rect;
    const std::array<bool, 2> flips = flip.at(when);
    draw::Sprite sprite{std::move(shown->source),
                        {on_screen.rect, scene::mirrored(on_screen.radii, flips[0], flips[1])},
                        shown->window};
    if (fit == Fit::cover) {
      sprite.window = centred(shown->window.center(), shown->window.size() * box.size() / drawn);
    } else if (slice) {
      const Affine to_uv = Affine::onto(shown->window) * Affine::scaling(Vec2{1, 1} / natural);
      sprite.slice = {to_uv.bounds(inside_margins(natural, slice->at(when))),
                      inside_margins(box.size(), slice->at(when))};
    }
    painter.draw(std::move(sprite), painter.upright(box) * mirroring(flips, box.size()));
  }
};

}  // namespace

scene::NodeKind sprite_kind() { return scene::NodeKind::of<SpriteNode>("sprite"); }

}  // namespace offstage::nodes
