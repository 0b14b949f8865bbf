#include "scene/scene.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"

namespace offstage {
namespace {

constexpr spec::Range side_range{.least = 1, .most = limits::side};

}  // namespace

std::int64_t scene::Scene::frame_count() const { return std::max<std::int64_t>(1, std::llround(duration * fps)); }

Instant scene::Scene::instant(std::int64_t frame) const {
  return Instant{.fps = fps, .seed = Seed().with(static_cast<std::uint64_t>(seed))}.at_frame(frame);
}

const spec::Table<scene::Scene>& scene::Scene::table() {
  using spec::field;
  static const spec::Table<Scene> table(
      "Scene keys", "",
      {field<&Scene::size>("size", "In pixels").required(),
       field<&Scene::background>("background", "What the nodes are drawn over"),
       field<&Scene::coordinates>("coordinates",
                                  "`image` counts down from the top-left. `cocos` counts up from the bottom-left, and "
                                  "anchors pictures at their centres"),
       field<&Scene::fps>("fps", "Frame n is at time n / fps").above(0).up_to_limit(limits::fps),
       field<&Scene::duration>("duration", "Seconds. The scene has max(1, round(duration × fps)) frames").at_least(0),
       field<&Scene::seed>("seed", "All randomness comes from it and each node's `id`"),
       field<&Scene::nodes>("nodes", "What is drawn"),
       field<&Scene::passes>("passes", "Applied to the whole picture")});
  return table;
}

void spec::Codec<PixelSize>::read(Reader& reader, const Value& value, const Range& /*range*/, PixelSize& result) {
  if (value.items().size() != 2) return reader.fail_expecting(value, "[width, height]");
  std::array sides{1, 1};
  spec::read(reader, value, sides, side_range);
  result = {sides[0], sides[1]};
}

spec::Form spec::Codec<PixelSize>::form(Schema& schema, const Range& /*range*/) {
  return {Codec<std::array<int, 2>>::form(schema, side_range).schema, "`[width, height]`"};
}

}  // namespace offstage
