#include <optional>

#include "base/limits.hpp"
#include "passes/kinds.hpp"

namespace offstage::passes {
namespace {

struct MotionBlurPass final : scene::Pass {
  Animated<int> samples = 16;
  std::optional<Animated<double>> shutter;

  static const spec::FieldTable<MotionBlurPass>& table() {
    static const spec::FieldTable<MotionBlurPass> table(
        "Motion blur pass",
        "The mean of several instants: the middles of equal parts of the time that has just gone. Its type is "
        "`motion_blur`.",
        {spec::field<&MotionBlurPass::samples>("samples", "How many instants")
             .at_least(1)
             .up_to_limit(limits::time_samples),
         spec::field<&MotionBlurPass::shutter>("shutter", "Seconds; without it, one frame").at_least(0)});
    return table;
  }

  bool is_over_time() const override { return true; }
  scene::OverTime over_time(const Instant& when) const override {
    return scene::MotionBlur{samples.at(when), shutter ? shutter->at(when) : 1 / when.fps};
  }
};

}  // namespace

scene::PassKind motion_blur_kind() { return scene::PassKind::of<MotionBlurPass>("motion_blur"); }

}  // namespace offstage::passes
