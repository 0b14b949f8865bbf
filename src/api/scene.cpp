#include "offstage/scene.hpp"

#include <utility>

#include "api/access.hpp"
#include "api/guard.hpp"
#include "jobs/inputs/loader.hpp"
#include "scene/template/template.hpp"
#include "spec/json.hpp"

namespace offstage {

struct Scene::State {
  scene::Scene scene;
};

Scene api::Access::handle(scene::Scene scene) {
  return Scene(Handle(std::make_shared<Scene::State>(std::move(scene))));
}
const scene::Scene& api::Access::inside(const Scene& scene) { return scene.state_->scene; }

int Scene::width() const { return state_->scene.size.width; }
int Scene::height() const { return state_->scene.size.height; }
double Scene::fps() const { return state_->scene.fps; }
std::int64_t Scene::frame_count() const { return state_->scene.frame_count(); }
const std::vector<Diagnostic>& Scene::warnings() const { return state_->scene.warnings; }

namespace {

Scene load_with(jobs::Loader& loader, const spec::Document& document, const std::filesystem::path& path,
                const Variables& given) {
  data::Sources sources;
  if (!given.json.empty()) sources.files.push_back(spec::parse_json(as_bytes(given.json), "<variables>"));
  for (const auto& [name, text] : given.set) sources.settings.push_back({name, text});
  const scene::Template source(document, path.parent_path(), loader.library());
  std::vector<Diagnostic> warnings = sources.check_names(source.variables().names());
  scene::Scene scene = loader.load(source, sources);
  scene.warnings.insert(scene.warnings.begin(), warnings.begin(), warnings.end());
  return api::Access::handle(std::move(scene));
}

}  // namespace

struct Loader::State {
  explicit State(const LoadOptions& options)
      : loader({.allows_missing_glyphs = options.allow_missing_glyphs,
                .ccz_key = options.ccz_key,
                .root = options.root ? ReadRoot({&*options.root, 1}, {}) : ReadRoot({}, {}),
                .holds_picture_files = true}) {}

  jobs::Loader loader;
};

Loader::Loader(const LoadOptions& options) : state_(api::guarded([&] { return std::make_shared<State>(options); })) {}

Scene Loader::load(const std::filesystem::path& file, const Variables& variables) const {
  return api::guarded([&] {
    jobs::Loader loader(state_->loader, file);
    return load_with(loader, *loader.document(file), file, variables);
  });
}

Scene Loader::load_text(std::string_view json, const Variables& variables, const std::filesystem::path& name) const {
  return api::guarded([&] {
    jobs::Loader loader(state_->loader, name);
    return load_with(loader, spec::parse_json(as_bytes(json), name.string()), name, variables);
  });
}

}  // namespace offstage
