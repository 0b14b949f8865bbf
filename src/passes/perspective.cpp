#include "passes/kinds.hpp"

namespace offstage::passes {
namespace {

struct PerspectivePass final : scene::Pass {
  Animated<double> rotate_x;
  Animated<double> rotate_y;
  Animated<double> distance = 1000;

  static const spec::FieldTable<PerspectivePass>& table() {
    using spec::field;
    static const spec::FieldTable<PerspectivePass> table(
        "Perspective pass",
        "Turns the owner in depth about the centre of its box, as CSS's `perspective(distance) rotateX() rotateY()`.",
        {field<&PerspectivePass::rotate_x>("rotate_x", "Degrees by which the top, on screen, leans away"),
         field<&PerspectivePass::rotate_y>("rotate_y", "Degrees by which the right side turns away"),
         field<&PerspectivePass::distance>("distance", "From the eye to the box. A short one exaggerates").above(0)});
    return table;
  }

  void describe(const scene::PassSite& site, std::vector<draw::Pass>& passes) const override {
    const draw::Perspective turn{rotate_x.at(site.when), rotate_y.at(site.when), distance.at(site.when)};
    if (turn.rotate_x != 0 || turn.rotate_y != 0) passes.emplace_back(turn);
  }
};

}  // namespace

scene::PassKind perspective_kind() { return scene::PassKind::of<PerspectivePass>("perspective"); }

}  // namespace offstage::passes
