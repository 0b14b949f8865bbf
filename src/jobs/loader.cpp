#include "jobs/loader.hpp"

#include "base/files.hpp"
#include "nodes/catalogue.hpp"
#include "passes/catalogue.hpp"
#include "spec/json.hpp"

namespace offstage::jobs {

scene::Catalogue full_catalogue() { return {.nodes = nodes::catalogue(), .passes = passes::catalogue()}; }

std::shared_ptr<const spec::Document> Loader::document(const std::filesystem::path& path) {
  const auto parse = [&](ByteView bytes) {
    return std::make_shared<const spec::Document>(spec::parse_json(bytes, path.string()));
  };
  if (std::error_code absent; std::filesystem::is_other(path, absent)) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<const spec::Document>& document = streamed_[path];
    if (!document) document = parse(read_file(path));
    return document;
  }
  const auto decode = [&](ByteView bytes, const Digest&) {
    constexpr std::size_t tree_bytes_per_letter = 24;
    return assets::Library::Decoded{parse(bytes), bytes.size() * tree_bytes_per_letter};
  };
  // A document holds its name, so each spelling of a path has its own.
  return library_.load<spec::Document>(path, "scene " + path.string(), decode).content;
}

scene::Scene Loader::load(const std::filesystem::path& path, const data::Sources& sources, std::size_t row) {
  const std::shared_ptr<const spec::Document> parsed = document(path);
  return scene::load(*parsed, path.parent_path(), catalogue_, library_, data::Variables(*parsed).values(sources, row));
}

}  // namespace offstage::jobs
