#include "scene/template/includes.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/io/paths.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "scene/scene.hpp"
#include "scene/template/placeholders.hpp"
#include "spec/json.hpp"
#include "spec/reader.hpp"

namespace offstage::scene {
namespace {

using spec::Member;
using spec::Value;

constexpr auto named_parts = spec::names("defs", "variables", "textures");

assets::Loaded<spec::Document> load_include(const std::filesystem::path& path, assets::Library& library) {
  const auto decode = [&](ByteView bytes, const Digest&) {
    constexpr std::size_t tree_bytes_per_letter = 24;
    return assets::Library::Decoded{std::make_shared<const spec::Document>(spec::parse_json(bytes, path.string())),
                                    bytes.size() * tree_bytes_per_letter};
  };
  // A document holds its name, so each spelling of a path has its own.
  return library.load<spec::Document>(path, "include " + path.string(), decode);
}

/// Finds the files that a scene includes, at any depth, and checks their outlines.
class IncludeSearch {
 public:
  explicit IncludeSearch(assets::Library& library) : library_(library) {}

  void visit(const spec::Document& document, const std::filesystem::path& path) {
    spec::Reader reader(document);
    if (!open_.empty()) check_included(reader, document.root);
    check_parts(reader, document.root);
    open_.push_back({settled(path), document.name});
    if (const Value* names = document.root.find("include")) {
      if (!names->is_array()) reader.fail_expecting(*names, R"(a list of files such as ["brand.json"])");
      for (const Value& name : names->items()) follow(reader, name, path.parent_path());
    }
    open_.pop_back();
    try {
      for (Diagnostic& warning : reader.finish()) warnings.push_back(std::move(warning));
    } catch (const Error& error) {
      errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
    }
  }

  /// Each once, after those that it includes.
  std::vector<assets::Loaded<spec::Document>> found;
  std::vector<Diagnostic> warnings;
  std::vector<Diagnostic> errors;

 private:
  struct Open {
    std::filesystem::path settled;
    std::string name;
  };

  static void check_included(spec::Reader& reader, const Value& root) {
    constexpr auto keys = spec::names("defs", "variables", "fonts", "textures", "include", "version", "$schema");
    if (!root.is_object()) reader.fail_expecting(root, R"(an object with "defs", "variables", "fonts" or "textures")");
    spec::refuse_repeated_keys(reader, root);
    for (const Member& member : root.members()) {
      if (std::ranges::count(keys, member.key) > 0) continue;
      if (member.key == "lang" || std::ranges::count(Scene::table().fields(), member.key, &spec::Field::name) > 0) {
        reader.warn_at(member.offset, fmt::format("the {} of an included file is not used", in_quotes(member.key)));
        continue;
      }
      const std::string hint = spelling_hint(member.key, keys);
      reader.fail_at(member.offset,
                     "unknown key" + (hint.empty() ? "; an included file has " + alternatives(keys) : hint));
    }
  }

  static void check_parts(spec::Reader& reader, const Value& root) {
    for (const std::string_view key : named_parts) {
      const Value* part = root.find(key);
      if (part != nullptr && !part->is_object()) reader.fail_expecting(*part, "an object");
    }
    const Value* fonts = root.find("fonts");
    if (fonts != nullptr && !fonts->is_array() && !holds_braces(*fonts)) reader.fail_expecting(*fonts, "a list");
  }

  void follow(spec::Reader& reader, const Value& name, const std::filesystem::path& folder) {
    if (!name.is_string() || name.string().empty()) return reader.fail_expecting(name, "a file's name");
    if (holds_braces(name))
      return reader.fail(name, "files are included before variables have values, so this cannot be a placeholder");
    const std::filesystem::path path = folder / name.string();
    assets::Loaded<spec::Document> loaded;
    try {
      loaded = load_include(path, library_);
      refuse_later_version(*loaded.content);
    } catch (const Error& error) {
      if (error.diagnostics().front().place.line == 0) return reader.fail(name, error);
      errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
      return;
    }
    const std::filesystem::path identity = settled(path);
    std::string cycle;
    for (auto open = std::ranges::find(open_, identity, &Open::settled); open != open_.end(); ++open)
      cycle += in_quotes(open->name) + " includes ";
    if (!cycle.empty()) return reader.fail(name, "a cycle of includes: {}{}", cycle, in_quotes(path.string()));
    if (!seen_.insert(identity).second) return;
    check_limits(reader, name, *loaded.content);
    visit(*loaded.content, path);
    found.push_back(std::move(loaded));
  }

  void check_limits(spec::Reader& reader, const Value& name, const spec::Document& document) {
    bytes_ += document.text.size();
    if (seen_.size() > limits::included_files) {
      reader.fail(name, "the scene includes more files than the limit of {}", limits::included_files);
    } else if (bytes_ > limits::file_bytes) {
      reader.fail(name, "the scene includes more bytes than the limit of {}", limits::file_bytes);
    } else {
      return;
    }
    reader.give_up();
  }

  assets::Library& library_;
  std::vector<Open> open_;
  std::set<std::filesystem::path> seen_;
  std::size_t bytes_ = 0;
};

/// A copy that says which file it is from.
Value rehomed(const Value& value, spec::Offset start, spec::Home home) {
  std::vector<Value> items;
  std::vector<Member> members;
  for (const Value& item : value.items()) items.push_back(rehomed(item, start, home));
  for (const Member& member : value.members())
    members.push_back({member.key, rehomed(member.value, start, home), member.offset + start});
  Value copy = value.is_object() ? Value::object(std::move(members)) : Value::array(std::move(items));
  if (!value.is_object() && !value.is_array()) copy = value;
  copy.set_offset(value.offset() + start);
  copy.set_home(home);
  return copy;
}

/// The first of `roots` to have a name gives it.
void join_part(std::string_view key, std::span<const Value> roots, Value& joined) {
  std::vector<Member> members;
  std::vector<Value> fonts;
  std::unordered_set<std::string_view> taken;
  const Value* first = nullptr;
  for (const Value& root : roots) {
    const Value* part = root.find(key);
    if (part == nullptr) continue;
    if (first == nullptr) first = part;
    for (const Member& member : part->members()) {
      if (!taken.contains(member.key)) members.push_back(member);
    }
    for (const Member& member : part->members()) taken.insert(member.key);
    fonts.insert(fonts.end(), part->items().begin(), part->items().end());
    if (part->is_string()) fonts.push_back(*part);
  }
  if (first == nullptr) return;
  Value whole = first->is_object() ? Value::object(std::move(members)) : Value::array(std::move(fonts));
  whole.set_offset(first->offset());
  joined.set(key, std::move(whole));
}

}  // namespace

Joined join_includes(const spec::Document& scene, const std::filesystem::path& folder, assets::Library& library) {
  IncludeSearch search(library);
  search.visit(scene, folder / std::filesystem::path(scene.name).filename());
  if (!search.errors.empty()) throw Error(Fault::input, std::move(search.errors));

  Joined joined{.document = scene, .warnings = std::move(search.warnings)};
  std::vector<Value> roots{scene.root};
  std::size_t start = scene.text.size() + 1;
  std::ranges::reverse(search.found);
  for (const auto& [document, file] : search.found) {
    roots.push_back(rehomed(document->root, static_cast<spec::Offset>(start), static_cast<spec::Home>(roots.size())));
    joined.document.included.push_back({static_cast<spec::Offset>(start), document});
    joined.files.push_back(file);
    start += document->text.size() + 1;
  }
  for (const std::string_view key : named_parts) join_part(key, roots, joined.document.root);
  join_part("fonts", roots, joined.document.root);
  joined.document.root.mark_as_data();
  return joined;
}

bool is_unchanged_include(const assets::File& file, assets::Library& library) {
  try {
    return load_include(file.path, library).file.digest == file.digest;
  } catch (const Error&) {
    return false;  // Joining it again says why.
  }
}

void refuse_later_version(const spec::Document& document) {
  const Value* version = document.root.find("version");
  if (version == nullptr || !version->is_number() || version->number() <= Scene::format_version) return;
  spec::Reader reader(document);
  reader.fail(*version, "the scene is in format version {}, and this offstage reads version {}; use a later release",
              version->number(), Scene::format_version);
  reader.give_up();
}

}  // namespace offstage::scene
