#include "jobs/inputs/table_source.hpp"

#include "base/io/files.hpp"
#include "base/io/standard_streams.hpp"
#include "data/posts.hpp"

namespace offstage::jobs {
namespace {

data::Table read_posts(const std::filesystem::path& folder, const FolderContents& posts, const std::string& encoding) {
  std::vector<Diagnostic> errors;
  for (const auto& [path, error] : posts.failures)
    errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
  if (!errors.empty()) throw Error(Fault::input, std::move(errors));
  if (posts.files.empty()) {
    throw bad_input("the folder has no Markdown file; for a table, name its file").at({.file = folder.string()});
  }
  data::Table table(folder.string(), data::Table::Naming::keys);
  for (const auto& below : posts.files) data::add_post(read_file(folder / below), folder, below, encoding, table);
  table.check_any_row();
  return table;
}

}  // namespace

FolderContents search_posts(const std::filesystem::path& folder, const ReadRoot& root, const SkipList& skipped) {
  const auto enters = [](const std::filesystem::path& inner) { return inner.filename() != "node_modules"; };
  FolderContents contents =
      search_folder(folder, {.root = root, .skipped = skipped, .wants = data::is_post_name, .enters = enters});
  std::erase_if(contents.files, [](const std::filesystem::path& file) { return !data::is_post_name(file); });
  return contents;
}

TableSource TableSource::parse(const std::string& argument) {
  for (std::size_t at = argument.find("#/"); at != std::string::npos; at = argument.find("#/", at + 1)) {
    std::error_code absent;
    if (!std::filesystem::is_directory(argument.substr(0, at + 1), absent))
      return {argument.substr(0, at), argument.substr(at + 1)};
  }
  return {argument};
}

data::Table TableSource::read(const ReadRoot& root, std::span<const std::string_view> expected,
                              const std::string& encoding) const {
  std::error_code absent;
  if (pointer.empty() && !is_standard_stream(path) && std::filesystem::is_directory(path, absent))
    return read_posts(path, search_posts(path, root, skipped), encoding);
  const Bytes bytes = read_input(path);
  if (!data::is_post_name(path) || !pointer.empty())
    return data::read_table(bytes, input_label(path), expected, encoding, pointer);
  data::Table table(path.string(), data::Table::Naming::keys);
  data::add_post(bytes, {}, path, encoding, table);
  table.check_any_row();
  return table;
}

}  // namespace offstage::jobs
