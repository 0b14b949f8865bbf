#include "jobs/loader.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/files.hpp"
#include "base/spelling.hpp"
#include "nodes/catalogue.hpp"
#include "passes/catalogue.hpp"
#include "spec/json.hpp"

namespace offstage::jobs {

std::string Input::name() const {
  constexpr std::array<std::string_view, 15> known{".json", ".plist", ".png",  ".jpg", ".jpeg", ".webp", ".bmp", ".tga",
                                                   ".gif",  ".tif",   ".tiff", ".pvr", ".pkm",  ".ccz",  ".gz"};
  std::filesystem::path stem = path.stem();
  while (std::find(known.begin(), known.end(), lower_case(stem.extension().string())) != known.end())
    stem = stem.stem();
  return stem.string();
}

scene::Catalogue full_catalogue() { return {.nodes = nodes::catalogue(), .passes = passes::catalogue()}; }

Input Loader::load(const std::filesystem::path& path) {
  const spec::Document document = spec::parse_json(read_file(path), path.string());
  return {path, scene::load(document, path.parent_path(), catalogue_, library_)};
}

}  // namespace offstage::jobs
