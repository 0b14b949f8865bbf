#include "base/limits.hpp"
#include "passes/kinds.hpp"

namespace offstage::passes {
namespace {

struct ShadowPass final : scene::Pass {
  Animated<Vec2> offset;
  Animated<double> sigma = 4;
  Animated<Color> color = Color::black().faded(0.5);
  Animated<double> spread;
  Animated<bool> inner = false;

  static const spec::FieldTable<ShadowPass>& table() {
    static const spec::FieldTable<ShadowPass> table(
        "Shadow pass", "The owner's shape, blurred and drawn behind it.",
        {spec::field<&ShadowPass::offset>("offset", "How far it is moved"),
         spec::field<&ShadowPass::sigma>("sigma", "How much it is blurred").at_least(0).up_to_limit(limits::sigma),
         spec::field<&ShadowPass::color>("color", "Its colour"),
         spec::field<&ShadowPass::spread>("spread", "How far it grows before it is blurred. Below 0, it shrinks")
             .at_least(-limits::sigma)
             .up_to_limit(limits::sigma),
         spec::field<&ShadowPass::inner>("inner",
                                         "Casts it on the owner, from all that lies round it, as CSS's `inset`")});
    return table;
  }

  void describe(const scene::PassSite& site, std::vector<draw::Pass>& passes) const override {
    const draw::Shadow shadow{offset.at(site.when) * Vec2{1, downwards(site.coordinates)}, sigma.at(site.when),
                              color.at(site.when), spread.at(site.when), inner.at(site.when)};
    if (shadow.color.alpha > 0) passes.emplace_back(shadow);
  }
};

}  // namespace

scene::PassKind shadow_kind() { return scene::PassKind::of<ShadowPass>("shadow"); }

}  // namespace offstage::passes
