#include <algorithm>

#include "base/limits.hpp"
#include "passes/kinds.hpp"

namespace offstage::passes {
namespace {

struct TrailPass final : scene::Pass {
  Animated<int> frames = 4;
  Animated<bool> persist = false;
  std::vector<double> clear;

  static const spec::FieldTable<TrailPass>& table() {
    static const spec::FieldTable<TrailPass> table(
        "Trail pass",
        "Draws the last frames, oldest first, the i-th at opacity i / `frames`. It sees the owner's movement and its "
        "ancestors', and leaves a background out.",
        {spec::field<&TrailPass::frames>("frames", "How many, the present one included")
             .at_least(1)
             .up_to_limit(limits::time_samples),
         spec::field<&TrailPass::persist>(
             "persist", "Frame n draws into layer n mod `frames`, which is not cleared: a kaleidoscope"),
         spec::field<&TrailPass::clear>("clear",
                                        "Times. Persisting layers are emptied in the first frame at or after each")
             .at_least(0)});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    std::ranges::sort(clear);
    if (!clear.empty() && persist.is_constant() && !persist.initial()) {
      reader.warn(value.place_of("clear"), R"("clear" does nothing without "persist")");
    }
  }

  bool is_over_time() const override { return true; }
  scene::OverTime over_time(const Instant& when) const override {
    return scene::Trail{frames.at(when), persist.at(when), clear};
  }
};

}  // namespace

scene::PassKind trail_kind() { return scene::PassKind::of<TrailPass>("trail"); }

}  // namespace offstage::passes
