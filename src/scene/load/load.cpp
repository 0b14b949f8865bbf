#include "scene/load/load.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "assets/pictures/picture_tally.hpp"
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

bool holds_only_shared_parts(const spec::Value& root) {
  const auto has = [&](std::string_view key) { return root.find(key) != nullptr; };
  return !has("size") && !has("nodes") &&
         std::ranges::any_of(std::array{"defs", "variables", "fonts", "textures"}, has);
}

/// `document` is the template's, once it is bound.
Scene read_scene(const spec::Document& document, const Template& source, const Catalogue& catalogue,
                 assets::Library& library, Origin* origin) {
  Tracer tracer(document.root);
  SceneReader reader(document, source.folder(), catalogue, library, origin != nullptr ? &tracer : nullptr);
  for (const assets::File& included : source.included_files()) reader.note_file(included);
  spec::refuse_repeated_keys(reader, source.document().root);
  SceneFile file;
  if (holds_only_shared_parts(source.document().root)) {
    reader.fail(document.root,
                R"(it has no "size" or "nodes"; if it holds shared parts, name a scene that includes it)");
  } else {
    spec::read(reader, document.root, file);
  }

  Scene& scene = file.scene;
  if (const double frames = scene.duration * scene.fps; frames > limits::frame) {
    reader.fail(document.root.place_of("duration"), "{:.0f} frames is over the limit of {}", frames, limits::frame);
  }
  if (reader.failures() == 0) {
    audit(scene, reader);
    warn_of_overflow(scene, reader);
  }
  try {
    scene.warnings = reader.finish();
    scene.warnings.insert(scene.warnings.end(), source.warnings().begin(), source.warnings().end());
    scene.warnings.insert(scene.warnings.end(), reader.picture_warnings().begin(), reader.picture_warnings().end());
  } catch (const Error& error) {
    throw LoadError(error, reader.shaders());
  }
  if (origin != nullptr) *origin = std::move(tracer).finish(document);
  scene.name = document.name;
  scene.files = reader.files();
  scene.shaders = reader.shaders();
  Hasher sources;
  sources.add(document.text);
  for (const assets::File& each : scene.files) sources.add(each.digest);
  scene.digest = sources.digest();
  return std::move(scene);
}

Scene load_plain(const spec::Document& document, const Template& source, const Catalogue& catalogue,
                 assets::Library& library, Origin* origin) {
  assets::PictureTally tally;
  assets::Library tallied(library, tally);
  Scene scene = read_scene(document, source, catalogue, tallied, origin);
  tally.check_sum(document.name);
  scene.pictures = tally.pictures();
  return scene;
}

/// A placeholder that failed was left as it stood, and what the SceneReader makes of that is no news.
std::vector<Diagnostic> with_other_places(const TemplateMistakes& mistakes, std::span<const Diagnostic> others,
                                          const spec::Document& document) {
  const auto position = [&](const Diagnostic& error) {
    const auto& [file, line, column, pointer] = error.place;
    return std::tuple(file != document.name, std::string_view(file), line, column);
  };
  std::vector<spec::Remark> failed_values;
  for (const TemplateMistake& mistake : mistakes) failed_values.push_back({mistake.value});
  std::vector<Diagnostic> failed = document.locate(std::move(failed_values));
  std::ranges::stable_sort(failed, {}, position);

  std::vector<Diagnostic> errors = locate(mistakes, document);
  for (const Diagnostic& other : others) {
    if (!std::ranges::binary_search(failed, position(other), {}, position)) errors.push_back(other);
  }
  std::ranges::stable_sort(errors, {}, position);
  return errors;
}

}  // namespace

const spec::FieldTable<SceneFile>& SceneFile::table() {
  using spec::field;
  static const spec::FieldTable<SceneFile> table(
      "Scene", "The object at the top of a file.",
      {spec::fields_of<&SceneFile::scene>(), field<&SceneFile::defs>("defs", "Nodes that are drawn only by `use`"),
       field<&SceneFile::variables>(
           "variables", "Names and defaults for [placeholders](#placeholders). `null` means a required string"),
       field<&SceneFile::include>(
           "include",
           "JSON files whose `defs`, `variables`, `fonts` and `textures` [join the scene's](shared-parts.md)"),
       field<&SceneFile::lang>("lang", "The [language](expressions.md#languages) of numbers, dates and text"),
       field<&SceneFile::fonts>("fonts", "Font files, globs or installed families for all text, in fallback order"),
       field<&SceneFile::version>("version", "Of the scene format").between(1, Scene::format_version),
       field<&SceneFile::schema>("$schema", "For editors; ignored")});
  return table;
}

Scene load(const Template& source, const Catalogue& catalogue, assets::Library& library, const data::Values& values,
           Origin* origin) {
  const spec::Document& document = source.document();
  const data::Values defaults = values.empty() ? source.variables().values() : data::Values();
  const data::Values& chosen = values.empty() ? defaults : values;
  std::optional<Bound> bound = bind(source, chosen, catalogue, origin != nullptr);
  if (!bound) return load_plain(document, source, catalogue, library, origin);

  spec::Document plain{document.name, document.text, std::move(bound->root), document.included};
  plain.root.mark_as_data();
  std::vector<Diagnostic> others;
  draw::ShaderCodes shaders;
  try {
    Scene scene = load_plain(plain, source, catalogue, library, origin);
    scene.digest = Hasher().add(scene.digest).add(chosen.digest()).digest();
    if (origin != nullptr && bound->has_used_icu) origin->libraries.insert(SystemLibrary::icu);
    if (origin != nullptr) origin->variables = std::move(bound->variables);
    if (bound->mistakes.empty()) return scene;
    shaders = scene.shaders;
  } catch (const Error& error) {
    if (bound->mistakes.empty() || error.fault() == Fault::machine) throw;
    others = error.diagnostics();
    if (const auto* failed = dynamic_cast<const LoadError*>(&error)) shaders = failed->shaders();
  }
  throw LoadError({Fault::input, with_other_places(bound->mistakes, others, document)}, std::move(shaders));
}

}  // namespace offstage::scene
