#include "golden/accept_command.hpp"

#include <algorithm>

#include "golden/suite.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> command_of(const std::vector<fs::path>& inputs, const fs::path& goldens,
                                    const jobs::VariableSources& variables, const std::vector<std::string>& flags) {
  std::vector<std::string> words{"offstage", "test"};
  const auto add = [&](const fs::path& path) {
    words.push_back((path.native().starts_with('-') ? "./" : "") + path.native());
  };
  const auto add_flag = [&](const char* flag, const fs::path& path) {
    words.emplace_back(flag);
    add(path);
  };
  for (const fs::path& input : inputs) add(input);
  if (!goldens.empty()) add_flag("--golden", goldens);
  for (const fs::path& file : variables.value_files) add_flag("--vars", file);
  for (const fs::path& table : variables.tables) add_flag("--data", table);
  if (!variables.table_encoding.empty()) words.insert(words.end(), {"--encoding", variables.table_encoding});
  for (const auto& [name, text] : variables.settings)
    words.insert(words.end(), {"--set", fmt::format("{}={}", name, text)});
  words.insert(words.end(), flags.begin(), flags.end());
  words.emplace_back("--update");
  return words;
}

/// A run refuses a value for a variable that none of its inputs has.
jobs::VariableSources sources_for(const jobs::Input& input, jobs::VariableSources sources, jobs::Loader& loader) {
  if (input.kind != jobs::InputKind::scene) return {};
  const data::Variables variables(*loader.document(input.path));
  const std::vector<std::string_view> names = variables.names();
  if (names.empty()) sources.value_files.clear();
  std::erase_if(sources.settings, [&](const data::Setting& each) { return std::ranges::count(names, each.name) == 0; });
  if (!sources.value_files.empty()) jobs::Batch({input}, {sources.value_files}, loader).check_names();
  return sources;
}

}  // namespace

std::vector<std::string> command_to_accept(const jobs::Input& input, const TestRequest& request, jobs::Loader& loader) {
  try {
    const fs::path goldens = request.goldens.empty() ? fs::path() : golden_folder_of(input, request.goldens);
    return command_of({input.path}, goldens, sources_for(input, request.variables, loader), request.flags);
  } catch (const Error&) {
    // Its --vars files hold values for other inputs too.
    return command_of(request.inputs, request.goldens, request.variables, request.flags);
  }
}

}  // namespace offstage::golden
