#include "golden/accept_command.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include "base/standard_streams.hpp"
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

/// The library keeps the answer, since every row of a long table may fail.
bool sets_any(const fs::path& table, const std::string& encoding, std::span<const std::string_view> names,
              assets::Library& library) {
  Hasher recipe;
  for (const std::string_view name : names) recipe.add(name);
  const auto read = [&](ByteView bytes, const Digest& /*digest*/) {
    const bool sets = data::read_table(bytes, table.string(), names, encoding).has_any_column(names);
    return assets::Library::Decoded{std::make_shared<const bool>(sets)};
  };
  return *library.load<bool>(table, "columns " + recipe.add(encoding).digest().hex(), read).content;
}

/// A run refuses a setting, or a table, that is for none of its inputs. Nothing if the input cannot be run alone.
std::optional<jobs::VariableSources> sources_for(const jobs::Input& input, jobs::VariableSources sources,
                                                 jobs::Loader& loader) {
  if (input.kind != jobs::InputKind::scene) return jobs::VariableSources();
  const data::Variables variables(*loader.document(input.path));
  const std::vector<std::string_view> names = variables.names();
  if (names.empty()) sources.value_files.clear();
  std::erase_if(sources.settings, [&](const data::Setting& each) { return std::ranges::count(names, each.name) == 0; });
  const auto is_accepted = [&](const fs::path& table) {
    if (names.empty()) return true;
    return !can_be_read_only_once(table) && sets_any(table, sources.table_encoding, names, loader.library());
  };
  return std::ranges::all_of(sources.tables, is_accepted) ? std::optional(std::move(sources)) : std::nullopt;
}

}  // namespace

std::vector<std::string> command_to_accept(const jobs::Input& input, const TestRequest& request, jobs::Loader& loader) {
  const std::optional<jobs::VariableSources> own = sources_for(input, request.variables, loader);
  if (!own) return command_of(request.inputs, request.goldens, request.variables, request.flags);
  const fs::path goldens = request.goldens.empty() ? fs::path() : golden_folder_of(input, request.goldens);
  return command_of({input.path}, goldens, *own, request.flags);
}

}  // namespace offstage::golden
