#include "data/posts.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/io/paths.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "data/encoding.hpp"
#include "data/yaml.hpp"

namespace offstage::data {
namespace {

/// Nothing if the file has no front matter.
std::optional<std::vector<YamlEntry>> front_matter_of(std::string_view text) {
  const std::size_t start = std::min(text.find_first_not_of(" \t\n"), text.size());
  const Place place{.line = static_cast<int>(std::ranges::count(text.substr(0, start), '\n')) + 1};
  const std::size_t body = std::min(text.find('\n', start), text.size());
  const std::string_view opening = trimmed(text.substr(start, body - start));
  const auto not_yaml = [&](std::string_view language) {
    return bad_input("the front matter is {}, and only YAML is read; write it as \"key: value\" between lines of ---",
                     language)
        .at(place);
  };
  if (opening == "+++") throw not_yaml("TOML");
  if (opening == "{" || opening.starts_with("{\"")) throw not_yaml("bare JSON");
  if (!opening.starts_with("---") || opening.starts_with("----")) return std::nullopt;
  const std::string_view language = trimmed(opening.substr(3));
  if (!language.empty() && !language.starts_with('#') && language != "yaml" && language != "json")
    throw not_yaml(language == "toml" ? "TOML" : in_quotes(language));

  for (std::size_t at = body + 1; at < text.size();) {
    if (at - body - 1 > limits::front_matter_bytes) {
      throw bad_input("the front matter is over the limit of {} bytes", limits::front_matter_bytes).at(place);
    }
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    const bool closes = (line.starts_with("---") || line.starts_with("...")) && trimmed(line).size() == 3;
    if (closes) return parse_yaml(text.substr(body + 1, at - body - 1), place.line + 1);
    at += line.size() + 1;
  }
  throw bad_input("the front matter does not end; put a line of --- after it").at(place);
}

/// `hello` for `hello.md` and `hello/index.md`, and `hello.de` for `hello/index.de.md`.
std::string name_of_post(const std::filesystem::path& below) {
  std::string stem = below.stem().string();
  const std::string first = stem.substr(0, stem.find('.'));
  if ((first != "index" && first != "_index") || !below.has_parent_path()) return stem;
  return below.parent_path().filename().string() + stem.substr(first.size());
}

/// As Jekyll names posts: `2026-03-04-hello`.
bool starts_with_date(std::string_view name) {
  constexpr std::string_view shape = "0000-00-00-";
  return std::ranges::equal(name.substr(0, shape.size()), shape, {},
                            [](char letter) { return letter >= '0' && letter <= '9' ? '0' : letter; });
}

/// `color: #0000ff` and `title: Issue #5` end in comments.
void warn_of_comments(std::string_view text, std::span<const YamlEntry> entries, const std::string& file,
                      Table& table) {
  int line = 1;
  for (const YamlEntry& entry : entries) {
    for (; line < entry.line; ++line) text.remove_prefix(text.find('\n') + 1);
    const std::string start = entry.key + ": " + entry.text + (entry.text.empty() ? "#" : " #");
    if (line != entry.line || !text.starts_with(start) || text.substr(start.size()).find_first_of(" \n") == 0) continue;
    table.warn({{file, line},
                fmt::format("the key {} is {}, since # starts a comment; put the value in quotes", in_quotes(entry.key),
                            entry.text.empty() ? "empty" : "only " + in_quotes(entry.text))});
  }
}

void add_unless_given(std::vector<YamlEntry>& entries, const std::string& key, std::string text) {
  const auto given = std::ranges::find(entries, key, [](const YamlEntry& entry) { return folded_name(entry.key); });
  if (given == entries.end()) {
    entries.push_back({key, std::move(text)});
  } else if (given->text.empty()) {
    given->text = std::move(text);
  }
}

}  // namespace

bool is_post_name(const std::filesystem::path& file) {
  const std::string ending = ending_of(file);
  return ending == ".md" || ending == ".markdown" || ending == ".mdx" || ending == ".mdown" || ending == ".mdoc";
}

void add_post(ByteView bytes, const std::filesystem::path& folder, const std::filesystem::path& below,
              const std::string& encoding, Table& table) {
  const std::string file = (folder / below).string();
  table.add_row_of_file(file);
  std::vector<YamlEntry> entries;
  try {
    const std::string text = decode_data_file(bytes, file, encoding);
    if (auto found = front_matter_of(text)) {
      entries = std::move(*found);
      warn_of_comments(text, entries, file, table);
    } else {
      table.warn({{.file = file}, "the file has no front matter, so its row has only a slug"});
    }
  } catch (const Error& error) {
    for (const Diagnostic& flaw : error.diagnostics()) table.add_flaw(flaw);
  }
  if (auto doubt = doubt_encoding(bytes, encoding)) table.warn({{.file = file}, std::move(*doubt)});
  const std::string name = name_of_post(below);
  // Docusaurus writes a slug as a path from the site's root.
  for (YamlEntry& entry : entries) entry.text.erase(0, entry.key == "slug" && entry.text.starts_with('/') ? 1 : 0);
  add_unless_given(entries, "slug", name);
  if (starts_with_date(name)) add_unless_given(entries, "date", name.substr(0, std::string_view("0000-00-00").size()));

  std::set<std::size_t> filled;
  for (const auto& [key, text, is_json, line, character] : entries) {
    const std::size_t column = table.find_column(key).value_or(table.columns().size());
    if (column == table.columns().size()) table.add_column({.name = key, .line = line, .file = file});
    if (filled.insert(column).second) {
      table.add_cell(column, {text, is_json, line, character});
    } else {
      table.add_flaw({{.line = line}, fmt::format("the key {} is repeated", in_quotes(key))});
    }
  }
  table.sort_row();
}

}  // namespace offstage::data
