#include "golden/golden_path.hpp"

#include <algorithm>

#include "base/io/paths.hpp"
#include "golden/record/recorder.hpp"
#include "golden/suite.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

std::string without_frame(const std::string& stem) {
  const std::size_t at = stem.rfind('@');
  return at != std::string::npos && is_number(std::string_view(stem).substr(at + 1)) ? stem.substr(0, at) : stem;
}

GoldenPath parse_golden_path(const fs::path& golden, const Record& record) {
  fs::path folder = golden.parent_path();
  if (is_of_sprite(record)) {
    const fs::path inner = fs::path(record.ingredients.back().name).lexically_normal().parent_path();
    for (auto part = inner.begin(); part != inner.end(); ++part) folder = folder.parent_path();
    return {folder.parent_path(), folder.filename()};
  }
  if (!record.key.empty()) {
    for (auto slashes = std::ranges::count(record.key, '/'); slashes > 0; --slashes) folder = folder.parent_path();
    return {folder.parent_path(), folder.filename(), true};
  }
  const std::string recorded = jobs::Input{record.input}.name();
  const std::string stem = golden.stem();
  const std::string name = stem == recorded ? stem : without_frame(stem);
  if (is_number(name) && golden.has_parent_path() && (name != recorded || folder.filename() == recorded))
    return {folder.parent_path(), folder.filename(), true, true};
  return {folder, name, false, name != stem};
}

fs::path settled_input(const fs::path& input) { return settled(input.parent_path()) / input.filename(); }

fs::path project_around(const fs::path& folder) {
  fs::path own = project_of(folder);
  if (std::error_code absent; fs::exists(own / ".git", absent)) return own;
  fs::path here = settled(".");
  return here.has_relative_path() && is_within(own, here) ? here : own;
}

std::string source_of(const jobs::Input& input, const fs::path& golden, const fs::path& goldens) {
  if (goldens.empty() || is_standard_stream(input.path)) return {};
  if (settled(golden_folder_of(input, goldens)) == settled(golden_folder_of(input, {}))) return {};
  const fs::path source = settled_input(input.path);
  const fs::path folder = settled(golden.parent_path());
  // A path that left the project would hold names of the machine's.
  return is_within(folder, project_around(source.parent_path())) ? source.lexically_relative(folder).string() : "";
}

}  // namespace offstage::golden
