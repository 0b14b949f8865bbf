#include "scene/load.hpp"

#include <utility>

#include "base/limits.hpp"
#include "scene/audit.hpp"
#include "scene/loader.hpp"
#include "scene/scene_file.hpp"

namespace offstage::scene {
namespace {

/// A later format may mean anything by its other keys, so nothing more is said of them.
void refuse_later_version(const spec::Document& document) {
  const spec::Value* version = document.root.find("version");
  if (version == nullptr || !version->is_number() || version->number() <= Scene::format_version) return;
  spec::Reader reader(document);
  reader.fail(*version, "the scene is in format version {}, and this offstage reads version {}; use a later release",
              version->number(), Scene::format_version);
  reader.give_up();
}

}  // namespace

const spec::Table<SceneFile>& SceneFile::table() {
  using spec::field;
  static const spec::Table<SceneFile> table(
      "Scene", "The object at the top of a file.",
      {spec::fields_of<&SceneFile::scene>(), field<&SceneFile::defs>("defs", "Nodes that are drawn only by `use`"),
       field<&SceneFile::version>("version", "Of the scene format").between(1, Scene::format_version),
       field<&SceneFile::schema>("$schema", "For editors; ignored")});
  return table;
}

Scene load(const spec::Document& document, const std::filesystem::path& folder, const Catalogue& catalogue,
           assets::Library& library) {
  refuse_later_version(document);
  Loader loader(document, folder, catalogue, library);
  spec::refuse_repeated_keys(loader, document.root);
  SceneFile file;
  spec::read(loader, document.root, file);

  Scene& scene = file.scene;
  if (const double frames = scene.duration * scene.fps; frames > limits::frame) {
    loader.fail(document.root.place_of("duration"), "{:.0f} frames is over the limit of {}", frames, limits::frame);
  }
  if (loader.failures() == 0) audit(scene, loader);
  scene.warnings = loader.finish();
  scene.name = document.name;
  scene.files = loader.files();
  Hasher sources;
  sources.add(document.text);
  for (const assets::File& each : scene.files) sources.add(each.digest);
  scene.digest = sources.digest();
  return std::move(scene);
}

}  // namespace offstage::scene
