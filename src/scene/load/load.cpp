#include "scene/load/load.hpp"

#include <algorithm>
#include <utility>

#include "assets/picture_tally.hpp"
#include "base/limits.hpp"
#include "scene/layout/overflow.hpp"
#include "scene/load/audit.hpp"
#include "scene/load/load_error.hpp"
#include "scene/load/scene_file.hpp"
#include "scene/load/scene_reader.hpp"
#include "scene/load/tracer.hpp"
#include "scene/template/bind.hpp"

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

/// The `variables` key, which data::Variables has read by now.
spec::Fields<SceneFile> variables_field() {
  return spec::Fields<SceneFile>(
      {{.name = "variables",
        .help = "Names and defaults for [placeholders](#placeholders). `null` means a required string",
        .read = [](spec::Reader&, const spec::Value&, const spec::Range&, void*) {},
        .form = [](spec::Schema&, const spec::Range&) { return spec::map_form({true, "value"}); },
        .write = [](const void*) { return spec::Value(); }}});
}

/// `written` is the tree as it was parsed, with the nodes that binding drops.
Scene read_scene(const spec::Document& document, const spec::Value& written, const std::filesystem::path& folder,
                 const Catalogue& catalogue, assets::Library& library, Origin* origin) {
  Tracer tracer(document.root);
  SceneReader loader(document, folder, catalogue, library, origin != nullptr ? &tracer : nullptr);
  spec::refuse_repeated_keys(loader, written);
  SceneFile file;
  spec::read(loader, document.root, file);

  Scene& scene = file.scene;
  if (const double frames = scene.duration * scene.fps; frames > limits::frame) {
    loader.fail(document.root.place_of("duration"), "{:.0f} frames is over the limit of {}", frames, limits::frame);
  }
  if (loader.failures() == 0) {
    audit(scene, loader);
    warn_of_overflow(scene, loader);
  }
  try {
    scene.warnings = loader.finish();
    scene.warnings.insert(scene.warnings.end(), loader.picture_warnings().begin(), loader.picture_warnings().end());
  } catch (const Error& error) {
    throw LoadError(error, loader.shaders());
  }
  if (origin != nullptr) *origin = std::move(tracer).finish();
  scene.name = document.name;
  scene.files = loader.files();
  scene.shaders = loader.shaders();
  Hasher sources;
  sources.add(document.text);
  for (const assets::File& each : scene.files) sources.add(each.digest);
  scene.digest = sources.digest();
  return std::move(scene);
}

/// A scene with large pictures is read twice: to measure them, and then to decode them.
Scene load_plain(const spec::Document& document, const spec::Value& written, const std::filesystem::path& folder,
                 const Catalogue& catalogue, assets::Library& library, Origin* origin) {
  for (assets::PictureTally tally;; tally.stop_putting_off()) {
    assets::Library tallied(library, tally);
    try {
      Scene scene = read_scene(document, written, folder, catalogue, tallied, origin);
      tally.check_sum(document.name);
      return scene;
    } catch (const Error&) {
      tally.check_sum(document.name);
      if (!tally.has_put_off()) throw;
    }
  }
}

/// A placeholder that failed was left as it stood, and what the loader makes of that is no news.
void add_other_places(std::vector<Diagnostic>& errors, std::span<const Diagnostic> others) {
  const auto position = [](const Diagnostic& error) { return std::pair(error.place.line, error.place.column); };
  std::vector<Diagnostic> news;
  for (const Diagnostic& other : others) {
    if (!std::ranges::binary_search(errors, position(other), {}, position)) news.push_back(other);
  }
  errors.insert(errors.end(), news.begin(), news.end());
  std::ranges::stable_sort(errors, {}, position);
}

}  // namespace

const spec::FieldTable<SceneFile>& SceneFile::table() {
  using spec::field;
  static const spec::FieldTable<SceneFile> table(
      "Scene", "The object at the top of a file.",
      {spec::fields_of<&SceneFile::scene>(), field<&SceneFile::defs>("defs", "Nodes that are drawn only by `use`"),
       variables_field(),
       field<&SceneFile::fonts>("fonts", "Font files or installed families for all text, in fallback order"),
       field<&SceneFile::version>("version", "Of the scene format").between(1, Scene::format_version),
       field<&SceneFile::schema>("$schema", "For editors; ignored")});
  return table;
}

Scene load(const spec::Document& document, const std::filesystem::path& folder, const Catalogue& catalogue,
           assets::Library& library, const data::Values& values, Origin* origin) {
  refuse_later_version(document);
  const data::Values defaults = values.empty() ? data::Variables(document).values() : data::Values();
  const data::Values& chosen = values.empty() ? defaults : values;
  std::optional<Bound> bound = bind(document, chosen, catalogue);
  if (!bound) return load_plain(document, document.root, folder, catalogue, library, origin);

  spec::Document plain{document.name, document.text, std::move(bound->root)};
  plain.root.mark_as_data();
  std::vector<Diagnostic> errors = document.locate(std::move(bound->errors));
  draw::ShaderCodes shaders;
  try {
    Scene scene = load_plain(plain, document.root, folder, catalogue, library, origin);
    scene.digest = Hasher().add(scene.digest).add(chosen.digest()).digest();
    if (errors.empty()) return scene;
    shaders = scene.shaders;
  } catch (const Error& error) {
    if (errors.empty() || error.fault() == Fault::machine) throw;
    add_other_places(errors, error.diagnostics());
    if (const auto* failed = dynamic_cast<const LoadError*>(&error)) shaders = failed->shaders();
  }
  throw LoadError({Fault::input, std::move(errors)}, std::move(shaders));
}

}  // namespace offstage::scene
