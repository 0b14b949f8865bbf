#include <algorithm>

#include "nodes/kinds.hpp"
#include "nodes/shapes/radius.hpp"
#include "nodes/shapes/style.hpp"
#include "nodes/source_keys.hpp"
#include "scene/evaluate/painter.hpp"
#include "scene/layout/layout.hpp"
#include "scene/rare.hpp"

namespace offstage::nodes {

enum class SpriteFit : std::uint8_t { fill, contain, cover };

}  // namespace offstage::nodes

template <>
inline constexpr auto offstage::spec::names_of<offstage::nodes::SpriteFit> = names("fill", "contain", "cover");

namespace offstage::nodes {
namespace {

Rect placed_in(const Rect& room, Vec2 size, Vec2 gravity) {
  return Rect::of(room.origin() + (room.size() - size) * gravity, size);
}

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
  SourceKeys source;
  std::optional<scene::AutoSize> size;
  scene::Rare<scene::Layout> arrangement;
  SpriteFit fit = SpriteFit::fill;
  Animated<Vec2> gravity = Vec2{0.5, 0.5};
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
         field<&SpriteNode::size>(
             "size", "Its box; without it, the source's own size. A side that is `\"auto\"` keeps the source's shape")
             .at_least(0),
         field<&SpriteNode::fit>("fit", "Stretches to the box, or keeps its shape, inside it or over it"),
         field<&SpriteNode::gravity>("gravity", "Where `fit` puts it, as on screen: `[0, 0]` is the top-left")
             .between(0, 1),
         field<&SpriteNode::flip>("flip", "Mirrors the picture along x and y, and leaves the children"),
         field<&SpriteNode::slice>("slice",
                                   "`[left, top, right, bottom]`: margins of the source that are not stretched; "
                                   "without it, an atlas frame's `split`")
             .at_least(0),
         field<&SpriteNode::radius>("radius", Radius::help).at_least(0),
         field<&SpriteNode::stroke>("stroke", "Paints the outline of what it shows, over the picture"),
         field<&SpriteNode::arrangement>("layout",
                                         "Places the children. A side that `size` does not give then hugs them")});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    if (!SourceKeys::is_named(value))
      reader.fail(value, R"(a sprite needs an "image", a "texture", or an "atlas" and a "frame")");
    const std::size_t failures = reader.failures();
    source.finish(reader, value);
    if (value.find("gravity") != nullptr && fit == SpriteFit::fill)
      reader.warn(value.place_of("gravity"), R"(without a "fit" of "contain" or "cover", "gravity" does nothing)");
    const bool is_limited = value.find("min_size") != nullptr || value.find("max_size") != nullptr;
    if (is_limited && !size && !slice && layout() == nullptr) size = {.is_auto = {true, true}};
    if (!slice) return;
    if (fit != SpriteFit::fill)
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
  const scene::Layout* layout() const override { return arrangement.get(); }
  scene::Sizing sizing() const override { return scene::sizing_of(size, layout() != nullptr); }

  scene::Flipbook& flipbook() override { return source.flipbook; }
  const scene::Flipbook& flipbook() const override { return source.flipbook; }

  Vec2 sides_in(const scene::Room& room) const {
    if (layout() != nullptr) return room.size(size ? room.resolve(size->lengths) : Vec2{});
    const Vec2 natural = source.part(room.when).size();
    if (!size) return room.size(natural);
    const bool follows_x = size->is_auto[0] && !room.width;
    const bool follows_y = size->is_auto[1] && !room.height;
    if ((follows_x && follows_y) || (natural == Vec2{} && (follows_x || follows_y))) return natural;
    const Vec2 sides = room.size(room.resolve(size->lengths));
    return {follows_x ? sides.y * natural.x / natural.y : sides.x,
            follows_y ? sides.x * natural.y / natural.x : sides.y};
  }

  scene::Box box(const scene::Room& room) const override {
    const Vec2 sides = sides_in(room);
    return scene::Box::of_size(sides, radius.at(room.when, sides));
  }

  void paint(scene::Painter& painter) const override {
    const Instant& when = painter.when();
    const Rect box = painter.box().shape.rect;
    const Vec2 natural = source.part(when).size();
    if (box.empty() || natural == Vec2{}) return;

    const Vec2 stretch = box.size() / natural;
    Vec2 drawn = box.size();
    if (fit == SpriteFit::contain) drawn = natural * std::min(stretch.x, stretch.y);
    if (fit == SpriteFit::cover) drawn = natural * std::max(stretch.x, stretch.y);
    const scene::Coordinates coordinates = painter.placement().coordinates;
    const RoundRect on_screen = fit == SpriteFit::contain
                                    ? RoundRect{placed_in(box, drawn, gravity.at(when)), radius.at(when, drawn)}
                                    : upright_shape(coordinates, painter.box().shape);
    paint_picture(painter, on_screen, natural, drawn);
    if (!stroke) return;
    const RoundRect outline{painter.upright(box).bounds(on_screen.rect), upright_shape(coordinates, on_screen).radii};
    stroke->paint(painter, std::make_shared<const Path>(Path::of(outline)));
  }

  std::optional<std::array<double, 4>> margins_at(const Instant& when, Vec2 natural, Vec2 drawn) const {
    if (slice) return slice->at(when);
    return fit == SpriteFit::fill && drawn != natural ? source.own_slice(when) : std::nullopt;
  }

  /// `drawn` is the size that the whole of the source, `natural`, is stretched to.
  void paint_picture(scene::Painter& painter, const RoundRect& on_screen, Vec2 natural, Vec2 drawn) const {
    std::optional<SourceKeys::Shown> shown = source.at(painter, drawn);
    if (!shown) return;
    const Instant& when = painter.when();
    const Rect box = painter.box().shape.rect;
    const std::array<bool, 2> flips = flip.at(when);
    const Affine mirror = mirroring(flips, box.size());
    draw::Sprite sprite{std::move(shown->source),
                        {fit == SpriteFit::contain ? mirror.bounds(on_screen.rect) : on_screen.rect,
                         scene::mirrored(on_screen.radii, flips[0], flips[1])},
                        shown->window};
    if (fit == SpriteFit::cover) {
      sprite.window = placed_in(shown->window, shown->window.size() * box.size() / drawn,
                                mirroring(flips, {1, 1}).point(gravity.at(when)));
    } else if (const auto margins = margins_at(when, natural, drawn)) {
      const Affine to_uv = Affine::onto(shown->window) * Affine::scaling(Vec2{1, 1} / natural);
      sprite.slice = {to_uv.bounds(inside_margins(natural, *margins)), inside_margins(box.size(), *margins)};
    }
    painter.draw(std::move(sprite), painter.upright(box) * mirror);
  }
};

}  // namespace

scene::NodeKind sprite_kind() { return scene::NodeKind::of<SpriteNode>("sprite"); }

}  // namespace offstage::nodes
