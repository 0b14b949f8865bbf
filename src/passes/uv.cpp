#include <cmath>

#include "passes/kinds.hpp"
#include "scene/load/picture_file.hpp"
#include "scene/uv.hpp"

template <>
inline constexpr auto offstage::spec::names_of<offstage::draw::Lookup::Wave::Axis> = names("x", "y");

namespace offstage::passes {
namespace {

struct Wave {
  Animated<double> amplitude;
  Animated<double> length = 1;
  Animated<double> speed;
  draw::Lookup::Wave::Axis axis = draw::Lookup::Wave::Axis::x;

  static const spec::FieldTable<Wave>& table() {
    static const spec::FieldTable<Wave> table(
        "Wave",
        "Adds amplitude × sin(2π × (distance / length + speed × time)) to the lookup. Distance runs from the box's "
        "top-left, along the other axis.",
        {spec::field<&Wave::amplitude>("amplitude", "In pixels").required(),
         spec::field<&Wave::length>("length", "Pixels from crest to crest").required().above(0),
         spec::field<&Wave::speed>("speed", "Cycles a second. An animated one is integrated"),
         spec::field<&Wave::axis>("axis", "The way in which it displaces")});
    return table;
  }

  draw::Lookup::Wave at(const Instant& when) const {
    const double cycles = speed.integral(when);
    return {amplitude.at(when), length.at(when), cycles - std::floor(cycles), axis};
  }
};

struct UvPass final : scene::Pass {
  scene::Uv uv;
  scene::PictureFile map;
  std::optional<Animated<spec::Pair>> amount;
  std::optional<Wave> wave;

  static const spec::FieldTable<UvPass>& table() {
    static const spec::FieldTable<UvPass> table(
        "UV pass",
        "Moves the lookup as a sprite's [uv](#uv) does, over the owner's box or, without one, its content's bounds.",
        {spec::fields_of<&UvPass::uv>(),
         spec::field<&UvPass::map>(
             "map", "A picture stretched over the box. It adds (red − 0.5, green − 0.5) × `amount` to the lookup"),
         spec::field<&UvPass::amount>("amount", "In pixels, rightwards and downwards. `map` needs it"),
         spec::field<&UvPass::wave>("wave", "Adds a sine to the lookup")});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    const bool has_map = value.find("map") != nullptr;
    if (has_map && !amount) reader.fail(value.place_of("map"), R"("map" needs an "amount")");
    if (amount && !has_map) reader.fail(value.place_of("amount"), R"("amount" needs a "map")");
  }

  void describe(const scene::PassSite& site, std::vector<draw::Pass>& passes) const override {
    draw::Lookup lookup{.uv = uv.at(site.when, site.size), .map = map};
    if (amount) lookup.amount = amount->at(site.when);
    if (wave) lookup.wave = wave->at(site.when);
    passes.emplace_back(std::move(lookup));
  }
};

}  // namespace

scene::PassKind uv_kind() { return scene::PassKind::of<UvPass>("uv"); }

}  // namespace offstage::passes
