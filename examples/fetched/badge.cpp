#include "badge.hpp"

#include <offstage/offstage.hpp>

std::vector<std::uint8_t> badge_png(const std::string& label) {
  constexpr std::string_view scene = R"({
    "size": [160, 40],
    "variables": { "label": null },
    "nodes": [
      { "type": "rect", "size": [160, 40], "radius": 8, "fill": "seagreen" },
      { "type": "text", "text": "{{label}}", "size": [160, 40], "align": "center", "valign": "center", "color": "white" }
    ]
  })";
  // These keep fonts and GL warm from one badge to the next.
  static const offstage::Loader loader;
  static const offstage::Renderer renderer;
  return renderer.render(loader.load_text(scene, {.set = {{"label", label}}})).encode("png");
}
