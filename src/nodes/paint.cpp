#include "nodes/paint.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "spec/field_table.hpp"

namespace offstage {
namespace nodes {

struct Stop {
  Animated<double> offset;
  Animated<Color> color;
};

}  // namespace nodes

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

class Gradient {
 public:
  Gradient() = default;
  Gradient(const Gradient&) = delete;
  Gradient& operator=(const Gradient&) = delete;
  virtual ~Gradient() = default;

  virtual void finish(spec::Reader& reader, const spec::Value& value) = 0;
  virtual draw::Paint at(const Instant& when) const = 0;
};

namespace {

using spec::field;

struct Stops {
  std::vector<Stop> stops;

  static const spec::FieldTable<Stops>& table() {
    static const spec::FieldTable<Stops> table(
        "Stops", "",
        {field<&Stops::stops>("stops", "By rising offset, from 0 to 1. The end colours go on for ever")
             .required()
             .fewest_items(1)});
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

  draw::Paint spread(draw::Gradient::Kind kind, Vec2 from, Vec2 to, const Instant& when) const {
    if (from == to) return stops.back().color.at(when);
    draw::Gradient gradient{kind, from, to};
    double reached = 0;
    for (const Stop& stop : stops) {
      reached = std::max(reached, stop.offset.at(when));
      gradient.stops.push_back({reached, stop.color.at(when)});
    }
    return std::make_shared<const draw::Gradient>(std::move(gradient));
  }
};

struct LinearGradient final : Gradient {
  Animated<Vec2> from;
  Animated<Vec2> to = Vec2{1, 0};
  Stops stops;

  static const spec::FieldTable<LinearGradient>& table() {
    static const spec::FieldTable<LinearGradient> table(
        "Linear gradient", "Colours along a line.",
        {field<&LinearGradient::from>("from", "Where the offset is 0").required(),
         field<&LinearGradient::to>("to", "Where the offset is 1").required(),
         spec::fields_of<&LinearGradient::stops>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    stops.check(reader, value);
    if (from.is_constant() && to.is_constant() && from.initial() == to.initial()) {
      reader.fail(value.place_of("to"), R"("from" and "to" are the same point)");
    }
  }

  draw::Paint at(const Instant& when) const override {
    return stops.spread(draw::Gradient::Kind::linear, from.at(when), to.at(when), when);
  }
};

struct RadialGradient final : Gradient {
  Animated<Vec2> center;
  Animated<double> radius;
  Stops stops;

  static const spec::FieldTable<RadialGradient>& table() {
    static const spec::FieldTable<RadialGradient> table(
        "Radial gradient", "Colours in rings.",
        {field<&RadialGradient::center>("center", "Where the offset is 0").required(),
         field<&RadialGradient::radius>("radius", "Where the offset is 1").required().at_least(0),
         spec::fields_of<&RadialGradient::stops>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override { stops.check(reader, value); }

  draw::Paint at(const Instant& when) const override {
    const Vec2 middle = center.at(when);
    return stops.spread(draw::Gradient::Kind::radial, middle, middle + Vec2{radius.at(when), 0}, when);
  }
};

std::span<const spec::Kind<Gradient>> gradient_kinds() {
  static const std::array kinds{spec::Kind<Gradient>::of<LinearGradient>("linear"),
                                spec::Kind<Gradient>::of<RadialGradient>("radial")};
  return kinds;
}

}  // namespace

draw::Paint Paint::at(const Instant& when) const { return gradient ? gradient->at(when) : color.at(when); }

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
      "An object whose `type` is `linear` or `radial`. Its points are in local "
      "pixels, and its colours are mixed premultiplied, as in CSS.",
      {});
  return either(Codec<Animated<Color>>::form(schema, {}), kinds_form(schema, common, nodes::gradient_kinds()));
}

}  // namespace offstage
