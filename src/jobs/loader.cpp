#include "jobs/loader.hpp"

#include "base/files.hpp"
#include "nodes/catalogue.hpp"
#include "passes/catalogue.hpp"
#include "spec/json.hpp"

namespace offstage::jobs {

scene::Catalogue full_catalogue() { return {.nodes = nodes::catalogue(), .passes = passes::catalogue()}; }

Input Loader::load(const std::filesystem::path& path) {
  const spec::Document document = spec::parse_json(read_file(path), path.string());
  return {path, scene::load(document, path.parent_path(), catalogue_, library_)};
}

}  // namespace offstage::jobs
