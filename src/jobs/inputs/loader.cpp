#include "jobs/inputs/loader.hpp"

#include "base/io/paths.hpp"
#include "base/io/standard_streams.hpp"
#include "jobs/inputs/input_kind.hpp"
#include "jobs/run/stats.hpp"
#include "nodes/catalogue.hpp"
#include "passes/catalogue.hpp"
#include "scene/template/template.hpp"
#include "spec/json.hpp"
#include "spec/plist.hpp"

namespace offstage::jobs {

scene::Catalogue full_catalogue() { return {.nodes = nodes::catalogue(), .passes = passes::catalogue()}; }

std::shared_ptr<const spec::Document> Loader::document(const std::filesystem::path& path) {
  const auto parse = [&](ByteView bytes) {
    const Stats::Timer loading(stats_, Stats::Stage::load);
    const bool is_plist = is_document_name(path) ? ending_of(path) == ".plist" : spec::looks_like_plist(bytes);
    return std::make_shared<const spec::Document>(is_plist ? spec::parse_plist(bytes, input_label(path))
                                                           : spec::parse_json(bytes, input_label(path)));
  };
  if (!is_standard_stream(path)) library_.root().require(path);
  if (can_be_read_only_once(path)) {
    const std::lock_guard lock(mutex_);
    Streamed& streamed = streamed_[path];
    if (!streamed.bytes) streamed.bytes = read_input(path);
    if (!streamed.document) streamed.document = parse(*streamed.bytes);
    return streamed.document;
  }
  const auto decode = [&](ByteView bytes, const Digest&) {
    constexpr std::size_t tree_bytes_per_byte = 24;
    return assets::Library::Decoded{parse(bytes), bytes.size() * tree_bytes_per_byte};
  };
  // A document holds its name, so each spelling of a path has its own.
  return library_.load<spec::Document>(path, "scene " + path.string(), decode).content;
}

std::shared_ptr<const scene::Template> Loader::template_of(const std::shared_ptr<const spec::Document>& document,
                                                           const std::filesystem::path& folder) {
  const Stats::Timer loading(stats_, Stats::Stage::load);
  std::unique_lock lock(mutex_);
  std::shared_ptr<const scene::Template> found = latest_template_;
  lock.unlock();
  if (found && found->stands_for(*document, folder, library_)) return found;
  found = std::make_shared<const scene::Template>(document, folder, library_);
  lock.lock();
  latest_template_ = found;
  return found;
}

scene::Scene Loader::load(const std::filesystem::path& path, const data::Sources& sources, std::size_t row,
                          scene::Origin* origin) {
  return load(*template_of(path), sources, row, origin);
}

scene::Scene Loader::load(const scene::Template& source, const data::Sources& sources, std::size_t row,
                          scene::Origin* origin) {
  const Stats::Timer loading(stats_, Stats::Stage::load);
  return scene::load(source, catalogue_, library_, source.variables().values(sources, row), origin);
}

scene::Scene Loader::load_parsed(const spec::Document& parsed, const std::filesystem::path& folder,
                                 const data::Sources& sources, std::size_t row, scene::Origin* origin) {
  return load(scene::Template(parsed, folder, library_), sources, row, origin);
}

scene::Scene Loader::load_made(const std::filesystem::path& path, spec::Value root, scene::Origin* origin) {
  const Stats::Timer loading(stats_, Stats::Stage::load);
  const spec::Document made{path.string(), spec::write_json(root), std::move(root)};
  const auto in_file = [&](std::vector<Diagnostic> diagnostics) {
    for (Diagnostic& each : diagnostics) {
      each.place = {.file = made.name};
      // The scene names the file that it stands for, which need not be said twice.
      for (const std::string& name : {made.name + ": ", path.filename().native() + ": "}) {
        if (each.message.starts_with(name)) each.message.erase(0, name.size());
      }
    }
    return diagnostics;
  };
  try {
    scene::Scene scene = scene::load({made, path.parent_path(), library_}, catalogue_, library_, {}, origin);
    scene.warnings = in_file(std::move(scene.warnings));
    return scene;
  } catch (const Error& error) {
    throw Error(error.fault(), in_file(error.diagnostics()));
  }
}

}  // namespace offstage::jobs
