#include "scene/test_settings.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace offstage::scene {

const spec::FieldTable<TestSettings>& TestSettings::table() {
  using spec::field;
  static const spec::FieldTable<TestSettings> table(
      "Test", "What `offstage test` compares, and what it forgives. Its flags beat these keys.",
      {spec::fields_of<&TestSettings::data>(),
       field<&TestSettings::frames>("frames", "Those that have a golden; without it, frame 0")
           .at_least(0)
           .up_to_limit(limits::frame)
           .min_items(1),
       field<&TestSettings::max_delta>("max_delta", "Forgives a pixel whose channels all differ by no more")
           .between(0, 255),
       field<&TestSettings::max_pixels>("max_pixels", "Allows this many different pixels").at_least(0),
       field<&TestSettings::max_ratio>("max_ratio",
                                       "Allows this share of the pixels. With `max_pixels`, the smaller holds")
           .between(0, 1),
       field<&TestSettings::preset>("preset", "Counts the pixels that this tool would"),
       field<&TestSettings::threshold>("threshold", "Forgives this distance between colours, in place of the preset's")
           .between(0, 1),
       field<&TestSettings::ignore>("ignore", "Rectangles that are left out, each `[x, y, w, h]` from the top-left")
           .at_least(-limits::picture_pixels)
           .up_to_limit(limits::picture_pixels)});
  return table;
}

void TestSettings::finish(spec::Reader& reader, const spec::Value& value) {
  std::ranges::sort(frames);
  frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
  const auto is_empty = [](const spec::Value& side) { return side.is_number() && side.number() <= 0; };
  for (const spec::Value& rectangle : value.place_of("ignore").items()) {
    if (rectangle.items().size() == 4 && std::ranges::any_of(rectangle.items().last(2), is_empty)) {
      reader.fail(rectangle, "the rectangle is empty: its width and height must be at least 1");
    }
  }
}

image::Tolerance TestSettings::tolerance() const {
  image::Tolerance all{max_delta, max_pixels, max_ratio, preset, threshold};
  for (const auto& [x, y, width, height] : ignore) all.ignored.push_back({x, y, width, height});
  return all;
}

}  // namespace offstage::scene
