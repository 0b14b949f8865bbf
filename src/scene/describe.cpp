#include "scene/describe.hpp"

#include "scene/scene_file.hpp"

namespace offstage::scene {
namespace {

struct SceneSchema final : spec::Schema {
  explicit SceneSchema(const Catalogue& described) : catalogue(described) {
    root = SceneFile::table().form(*this).schema;
  }

  Catalogue catalogue;
  spec::Value root;
};

constexpr std::string_view page_head = R"(# Scene reference

`offstage schema --format markdown` writes this page from the tables that load scenes.

A length is a number of pixels, or a share of the parent's box such as `"50%"`. A colour is a CSS name, `#rgb`, `#rgba`,
`#rrggbb`, `#rrggbbaa`, `rgb()`, `rgba()` or `[r, g, b, a]` from 0 to 1. A file is a path from the scene's folder.
Any number, vector, colour or boolean of a node or pass may be [keys](#keys).
)";

}  // namespace

spec::Value json_schema(const Catalogue& catalogue) {
  const SceneSchema schema(catalogue);
  return schema.document(schema.root).set("title", "offstage scene");
}

std::string reference_page(const Catalogue& catalogue) {
  return std::string(page_head) + SceneSchema(catalogue).page();
}

const Catalogue& catalogue_of(const spec::Schema& schema) { return dynamic_cast<const SceneSchema&>(schema).catalogue; }

}  // namespace offstage::scene
