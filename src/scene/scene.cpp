#include "scene/scene.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"

namespace offstage {

std::int64_t scene::Scene::frame_count() const { return std::max<std::int64_t>(1, std::llround(duration * fps)); }

Instant scene::Scene::instant(std::int64_t frame) const {
  return Instant{.fps = fps, .seed = Seed().with(static_cast<std::uint64_t>(seed))}.at_frame(frame);
}

const spec::FieldTable<scene::Scene>& scene::Scene::table() {
  using spec::field;
  static const spec::FieldTable<Scene> table(
      "Scene keys", "",
      {field<&Scene::size>("size", "In pixels").required(),
       field<&Scene::background>("background", "What the nodes are drawn over"),
       field<&Scene::coordinates>("coordinates",
                                  "`image` counts down from the top-left. `cocos` counts up from the bottom-left, and "
                                  "anchors pictures at their centres"),
       field<&Scene::fps>("fps", "Frame n is at time n / fps").above(0).up_to_limit(limits::fps),
       field<&Scene::duration>("duration", "Seconds. The scene has max(1, round(duration × fps)) frames").at_least(0),
       field<&Scene::seed>("seed", "All randomness comes from it and each node's `id`"),
       field<&Scene::nodes>("nodes", "What is drawn"), field<&Scene::passes>("passes", "Applied to the whole picture"),
       field<&Scene::textures>("textures", "Render textures"),
       field<&Scene::test>("test", "Settings for `offstage test`")});
  return table;
}

void scene::View::add_to(Hasher& hasher) const {
  hasher.add(scale).add(only.size()).add(texture.has_value()).add(texture.value_or(""));
  hasher.add(size.value_or(PixelSize{}).width).add(size.value_or(PixelSize{}).height);
  hasher.add(gravity.x).add(gravity.y);
  for (const std::string& id : only) hasher.add(id);
  for (const std::string& id : excluded) hasher.add(id);
}

Digest scene::digest_of(const Scene& scene, const View& view) {
  Hasher hasher;
  view.add_to(hasher.add(scene.digest));
  return hasher.digest();
}

}  // namespace offstage
