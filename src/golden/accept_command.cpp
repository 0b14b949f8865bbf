#include "golden/accept_command.hpp"

#include "golden/selection.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> command_of(const std::vector<fs::path>& inputs, const TestRequest& request,
                                    std::string_view name) {
  const jobs::VariableSources& variables = request.variables;
  std::vector<std::string> words{"offstage", "test"};
  const auto add = [&](const fs::path& path) {
    words.push_back((path.native().starts_with('-') ? "./" : "") + path.native());
  };
  const auto add_flag = [&](const char* flag, const fs::path& path) {
    words.emplace_back(flag);
    add(path);
  };
  for (const fs::path& input : inputs) add(input);
  if (!request.goldens.empty()) add_flag("--golden", request.goldens);
  for (const fs::path& file : variables.value_files) add_flag("--vars", file);
  for (const jobs::TableSource& table : variables.tables) add_flag("--data", table.argument());
  for (const auto& [list, table] : variables.lists)
    words.insert(words.end(), {"--list", fmt::format("{}={}", list, table.argument())});
  if (!variables.table_encoding.empty()) words.insert(words.end(), {"--encoding", variables.table_encoding});
  for (const auto& [variable, text] : variables.settings)
    words.insert(words.end(), {"--set", fmt::format("{}={}", variable, text)});
  words.insert(words.end(), request.flags.begin(), request.flags.end());
  words.insert(words.end(), {"--update", "--only", pattern_for(name)});
  return words;
}

}  // namespace

std::vector<std::string> command_to_accept(const Test& test, const jobs::Input& input, const TestResult& result,
                                           const TestRequest& request) {
  // A shell's pattern may have named thousands. But a run refuses a value that is for none of its inputs.
  constexpr std::size_t max_repeated = 8;
  const bool gives_values =
      !request.variables.files().empty() || !request.variables.settings.empty() || !request.keys.empty();
  if (request.inputs.size() > max_repeated && input.is_named && !gives_values && result.renamed_from.empty())
    return command_of({input.path}, request, test.name);
  return command_of(request.inputs, request, result.name);
}

}  // namespace offstage::golden
