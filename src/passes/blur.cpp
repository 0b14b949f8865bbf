#include "base/limits.hpp"
#include "passes/kinds.hpp"

template <>
inline constexpr auto offstage::spec::names_of<offstage::draw::Blur::Edge> = names("transparent", "clamp");

namespace offstage::passes {
namespace {

struct BlurPass final : scene::Pass {
  using Edge = draw::Blur::Edge;

  Animated<spec::Pair> sigma;
  std::optional<Edge> edge;

  static const spec::FieldTable<BlurPass>& table() {
    static const spec::FieldTable<BlurPass> table(
        "Blur pass", "A Gaussian blur.",
        {spec::field<&BlurPass::sigma>("sigma", "The standard deviation")
             .required()
             .at_least(0)
             .up_to_limit(limits::sigma),
         spec::field<&BlurPass::edge>("edge",
                                      "`transparent`, the default on a node, spreads past the box. `clamp`, the "
                                      "default elsewhere, repeats its edge")});
    return table;
  }

  void describe(const scene::PassSite& site, std::vector<draw::Pass>& passes) const override {
    const Vec2 spread = sigma.at(site.when);
    const Edge usual = site.owner == scene::PassSite::Owner::node ? Edge::transparent : Edge::clamp;
    if (spread != Vec2{}) passes.emplace_back(draw::Blur{spread, edge.value_or(usual)});
  }
};

}  // namespace

scene::PassKind blur_kind() { return scene::PassKind::of<BlurPass>("blur"); }

}  // namespace offstage::passes
