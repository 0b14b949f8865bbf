#include "nodes/shapes/paint.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "nodes/box_point.hpp"
#include "nodes/shapes/conic_stops.hpp"
#include "spec/field_table.hpp"

namespace offstage {
namespace nodes {

struct Stop {
  Animated<double> offset;
  Animated<Color> color;
};

}  // namespace nodes

template <>
inline constexpr auto spec::names_of<draw::Gradient::Spread> = names("clamp", "repeat", "mirror");

template <>
struct spec::Codec<nodes::Stop> {
  static constexpr Range offset_range{.min = 0, .max = 1, .max_is_limit = false};

  static void read(Reader& reader, const Value& value, const Range& /*range*/, nodes::Stop& result) {
    if (value.items().size() != 2) return reader.fail_expecting(value, "[offset, colour]");
    spec::read(reader, value.items()[0], result.offset, offset_range);
    const Reader::Scope scope(reader, reader.seed().with("color"));
    spec::read(reader, value.items()[1], result.color);
  }
  static Form form(Schema& schema, const Range& /*range*/) {
    const std::array parts{Codec<Animated<double>>::form(schema, offset_range),
                           Codec<Animated<Color>>::form(schema, {})};
    return tuple_form(parts, 2, "`[offset, colour]`");
  }
};

namespace nodes {

class WrittenGradient {
 public:
  WrittenGradient() = default;
  WrittenGradient(const WrittenGradient&) = delete;
  WrittenGradient& operator=(const WrittenGradient&) = delete;
  virtual ~WrittenGradient() = default;

  virtual void finish(spec::Reader& reader, const spec::Value& value) = 0;
  virtual draw::Paint at(const scene::Placement& placement) const = 0;
};

namespace {

using spec::field;

struct Stops {
  std::vector<Stop> stops;
  draw::Gradient::Spread spread = draw::Gradient::Spread::clamp;

  static const spec::FieldTable<Stops>& table() {
    static const spec::FieldTable<Stops> table(
        "Stops", "",
        {field<&Stops::stops>("stops", "By rising offset, from 0 to 1").required().min_items(1),
         field<&Stops::spread>("spread", "What lies beyond the ends. With `clamp`, their colours go on for ever")});
    return table;
  }

  void check(spec::Reader& reader, const spec::Value& gradient) const {
    if (std::ssize(stops) > limits::side)
      reader.fail(gradient.place_of("stops"), "{} stops is over the limit of {}", stops.size(), limits::side);
    for (std::size_t i = 1; i < stops.size(); ++i) {
      const spec::Value& written = gradient.place_of("stops").items()[i];
      const bool is_as_written = !written.items().empty() && written.items()[0].is_number() &&
                                 written.items()[0].number() == stops[i].offset.initial();
      if (is_as_written && stops[i - 1].offset.is_constant() &&
          stops[i].offset.initial() < stops[i - 1].offset.initial()) {
        reader.fail(written, "stops are out of order: {} comes after {}", stops[i].offset.initial(),
                    stops[i - 1].offset.initial());
      }
    }
  }

  GradientStops at(const Instant& when) const {
    GradientStops now;
    now.reserve(stops.size());
    double reached = 0;
    for (const Stop& stop : stops) {
      reached = std::max(reached, stop.offset.at(when));
      now.push_back({reached, stop.color.at(when)});
    }
    return now;
  }

  draw::Paint between(draw::Gradient::Kind kind, Vec2 from, Vec2 to, const Instant& when) const {
    if (from == to) return stops.back().color.at(when);
    return std::make_shared<const draw::Gradient>(draw::Gradient{kind, from, to, at(when), spread});
  }
};

/// The local direction of CSS's angle: 0 is up on screen, and 90 is right.
Vec2 bearing(double degrees, scene::Coordinates coordinates) {
  const Vec2 turn = direction(degrees);
  return {turn.y, -turn.x * downwards(coordinates)};
}

Vec2 centre_at(const std::optional<BoxPoint>& center, const scene::Placement& placement) {
  const Rect& box = placement.box.shape.rect;
  return center ? center->at(placement.when, box) : box.center();
}

struct LinearGradient final : WrittenGradient {
  BoxPoint from;
  BoxPoint to{Vec2{1, 0}};
  std::optional<Animated<double>> angle;
  Stops stops;

  static const spec::FieldTable<LinearGradient>& table() {
    static const spec::FieldTable<LinearGradient> table(
        "Linear gradient", "Colours along a line. It needs `from` and `to`, or an `angle`.",
        {field<&LinearGradient::from>("from", "Where the offset is 0"),
         field<&LinearGradient::to>("to", "Where the offset is 1"),
         field<&LinearGradient::angle>(
             "angle", "As in CSS: 0 runs up the screen and 90 to the right, with 0 and 1 at corners of the box"),
         spec::fields_of<&LinearGradient::stops>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    stops.check(reader, value);
    const bool has_from = value.find("from") != nullptr;
    const bool has_to = value.find("to") != nullptr;
    if (angle && (has_from || has_to)) {
      reader.fail(value.place_of("angle"), R"(a linear gradient has "from" and "to", or an "angle", not both)");
    } else if (!angle && !(has_from && has_to)) {
      reader.fail(value, R"(a linear gradient needs "from" and "to", or an "angle")");
    } else if (!angle && has_no_length()) {
      reader.fail(value.place_of("to"), R"("from" and "to" are the same point)");
    }
  }

  /// In any box: what holds in these three holds in all.
  bool has_no_length() const {
    constexpr std::array boxes{Rect{}, Rect{0, 0, 1, 1}, Rect{1, 1, 1, 1}};
    return from.is_constant() && to.is_constant() &&
           std::ranges::all_of(boxes, [&](const Rect& box) { return from.at({}, box) == to.at({}, box); });
  }

  draw::Paint at(const scene::Placement& placement) const override {
    constexpr auto linear = draw::Gradient::Kind::linear;
    const Instant& when = placement.when;
    const Rect& box = placement.box.shape.rect;
    if (!angle) return stops.between(linear, from.at(when, box), to.at(when, box), when);
    const Vec2 along = bearing(angle->at(when), placement.coordinates);
    const Vec2 half = along * ((std::abs(box.width() * along.x) + std::abs(box.height() * along.y)) / 2);
    return stops.between(linear, box.center() - half, box.center() + half, when);
  }
};

struct RadialGradient final : WrittenGradient {
  std::optional<BoxPoint> center;
  Animated<spec::Length> radius;
  Stops stops;

  static const spec::FieldTable<RadialGradient>& table() {
    static const spec::FieldTable<RadialGradient> table(
        "Radial gradient", "Colours in rings.",
        {field<&RadialGradient::center>("center", "Where the offset is 0; without it, the middle of the box"),
         field<&RadialGradient::radius>("radius", "Where the offset is 1. A share is of the box's shorter side")
             .required()
             .at_least(0),
         spec::fields_of<&RadialGradient::stops>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override { stops.check(reader, value); }

  draw::Paint at(const scene::Placement& placement) const override {
    const Vec2 middle = centre_at(center, placement);
    const Vec2 size = placement.box.size();
    const Vec2 rim = middle + Vec2{radius.at(placement.when).of(std::min(size.x, size.y)), 0};
    return stops.between(draw::Gradient::Kind::radial, middle, rim, placement.when);
  }
};

struct ConicGradient final : WrittenGradient {
  std::optional<BoxPoint> center;
  Animated<double> angle;
  Stops stops;

  static const spec::FieldTable<ConicGradient>& table() {
    static const spec::FieldTable<ConicGradient> table(
        "Conic gradient",
        "Colours round a point, clockwise on screen. Offset 1 is a whole turn, so its `spread` repeats what lies from "
        "the first stop to the last.",
        {field<&ConicGradient::center>("center", "What it turns about; without it, the middle of the box"),
         field<&ConicGradient::angle>("angle", "Where the offset is 0, in degrees clockwise from up"),
         spec::fields_of<&ConicGradient::stops>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override { stops.check(reader, value); }

  draw::Paint at(const scene::Placement& placement) const override {
    const Vec2 middle = centre_at(center, placement);
    GradientStops turn = spread_round_turn(stops.at(placement.when), stops.spread);
    if (placement.coordinates == scene::Coordinates::cocos) turn = reversed(std::move(turn));
    const Vec2 start = middle + bearing(angle.at(placement.when), placement.coordinates);
    return std::make_shared<const draw::Gradient>(
        draw::Gradient{draw::Gradient::Kind::conic, middle, start, std::move(turn)});
  }
};

std::span<const spec::Kind<WrittenGradient>> gradient_kinds() {
  static const std::array kinds{spec::Kind<WrittenGradient>::of<LinearGradient>("linear"),
                                spec::Kind<WrittenGradient>::of<RadialGradient>("radial"),
                                spec::Kind<WrittenGradient>::of<ConicGradient>("conic")};
  return kinds;
}

}  // namespace

draw::Paint Paint::at(const scene::Placement& placement) const {
  return gradient ? gradient->at(placement) : color.at(placement.when);
}

}  // namespace nodes

void spec::Codec<nodes::Paint>::read(Reader& reader, const Value& value, const Range& /*range*/, nodes::Paint& result) {
  if (value.find("type") != nullptr || value.find("stops") != nullptr) {
    result.gradient = read_one_of(reader, value, nodes::gradient_kinds());
  } else {
    spec::read(reader, value, result.color);
  }
}

spec::Form spec::Codec<nodes::Paint>::form(Schema& schema, const Range& /*range*/) {
  static const FieldTable<std::monostate> common(
      "Gradient",
      "An object whose `type` is `linear`, `radial` or `conic`. Its points are in local pixels, or shares of the "
      "node's own box such as `\"50%\"`. Its colours are mixed premultiplied, as in CSS.",
      {});
  return either(Codec<Animated<Color>>::form(schema, {}), kinds_form(schema, common, nodes::gradient_kinds()));
}

}  // namespace offstage
