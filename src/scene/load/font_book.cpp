#include "scene/load/font_book.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "assets/fonts/bmfont.hpp"
#include "assets/fonts/font_glob.hpp"
#include "assets/fonts/fonts.hpp"
#include "base/strings/spelling.hpp"
#include "text/typesetter.hpp"

namespace offstage::scene {
namespace {

const std::string& family_of(const text::Font& font) { return font.traits().names.front(); }

void add_members(const text::Fonts& fonts, std::string_view family, text::Fonts& members) {
  const auto is_it = [&](const std::string& name) { return text::is_same_family(name, family); };
  for (const auto& font : fonts) {
    if (std::ranges::any_of(font->traits().names, is_it)) members.push_back(font);
  }
}

}  // namespace

FontBook::FontBook(spec::Reader& reader, const spec::Value& root, const Folders& folders, assets::Library& library,
                   std::vector<assets::File>& files)
    : reader_(reader), folders_(folders), library_(library), files_(files) {
  const spec::Value* names = root.find("fonts");
  if (names == nullptr) return;
  constexpr std::array<text::Look, 4> usual_looks{{{400, false}, {700, false}, {400, true}, {700, true}}};
  for (const spec::Value& name : names->items()) {
    // The scene's table of fields tells of what is not a string.
    const bool is_installed = name.is_string() && !names_a_file(name) && find_known(name.string()).empty();
    const text::Fonts fonts = name.is_string() ? find(name, usual_looks) : text::Fonts();
    if (is_installed && !fonts.empty()) installed_fallbacks_.push_back(&name);
    lacks_a_fallback_ = lacks_a_fallback_ || fonts.empty();
    for (const auto& font : fonts) add_fallback(font);
  }
}

std::optional<text::FontStack> FontBook::stack_for(const spec::Value* name, std::span<const text::Look> looks) {
  complete_fallbacks(looks);
  text::FontStack stack{.built_in = library_.typesetter()->built_in_fonts(), .has_own_font = name != nullptr};
  if (name != nullptr && stack.named.emplace_back(find(*name, looks)).empty()) return std::nullopt;
  if (lacks_a_fallback_) return std::nullopt;
  stack.named.insert(stack.named.end(), fallbacks_.begin(), fallbacks_.end());
  return stack;
}

void FontBook::complete_fallbacks(std::span<const text::Look> looks) {
  for (const text::Look& look : looks) {
    if (installed_fallbacks_.empty() || !completed_looks_.emplace(look.weight, look.italic).second) continue;
    for (const spec::Value* name : installed_fallbacks_) {
      try {
        for (const auto& font : find_installed(name->string(), {&look, 1})) add_fallback(font);
      } catch (const Error& error) {
        reader_.fail(*name, error);
      }
    }
  }
}

bool FontBook::names_a_file(const spec::Value& name) const {
  if (assets::is_font_file(name.string()) || lower_case(name.string()).ends_with(".json")) return true;
  if (!find_known(name.string()).empty()) return false;
  // A bitmap font may have any name.
  const std::filesystem::path path = folders_.of(name) / name.string();
  return library_.root().holds(path) && library_.has_file(path) && assets::is_bmfont(library_, path);
}

text::Fonts FontBook::find(const spec::Value& name, std::span<const text::Look> looks) {
  if (!name.is_string() || trimmed(name.string()).empty()) {
    reader_.fail_expecting(name, "a font's family or file");
    return {};
  }
  try {
    if (!names_a_file(name)) return find_family(name.string(), looks);
    const std::filesystem::path path = folders_.of(name) / name.string();
    // Variable fonts have names such as "Inter[wght].ttf". Asking also has the pattern watched.
    const bool is_pattern = assets::is_glob(name.string()) && !library_.has_file(path);
    return is_pattern ? find_matches(name, path) : find_file(name, path);
  } catch (const Error& error) {
    reader_.fail(name, error);
    return {};
  }
}

text::Fonts FontBook::find_file(const spec::Value& name, const std::filesystem::path& path) {
  if (assets::is_bmfont(library_, path)) {
    const assets::LoadedBmFont loaded = assets::load_bmfont(library_, path);
    for (const assets::File& file : loaded.files) record(file, {loaded.font});
    for (const std::string& warning : loaded.warnings) reader_.warn(name, name.string() + ": " + warning);
    return {loaded.font};
  }
  const assets::Loaded<text::Fonts> loaded = assets::load_fonts(library_, path);
  record(loaded.file, *loaded.content);
  return *loaded.content;
}

text::Fonts FontBook::find_matches(const spec::Value& name, const std::filesystem::path& pattern) {
  auto glob = globs_.find(pattern);
  if (glob == globs_.end()) {
    glob = globs_.emplace(pattern, assets::load_font_glob(library_, pattern)).first;
    for (const auto& source : glob->second->sources) files_.push_back(source.file);
  }
  text::Fonts fonts = glob->second->fonts;
  for (const std::filesystem::path& path : glob->second->bmfonts) fonts.push_back(find_file(name, path).front());
  return fonts;
}

text::Fonts FontBook::find_family(std::string_view name, std::span<const text::Look> looks) {
  text::Fonts members = find_known(name);
  return members.empty() ? find_installed(name, looks) : members;
}

text::Fonts FontBook::find_known(std::string_view name) const {
  text::Fonts members;
  for (const text::Fonts& family : fallbacks_) add_members(family, name, members);
  if (members.empty()) add_members(library_.typesetter()->built_in_fonts(), name, members);
  return members;
}

text::Fonts FontBook::find_installed(std::string_view name, std::span<const text::Look> looks) {
  if (!installed_) installed_ = library_.typesetter()->installed_fonts();
  text::Fonts members;
  for (assets::Loaded<text::Font>& loaded : assets::load_installed_family(library_, *installed_, name, looks)) {
    record(loaded.file, {loaded.content});
    members.push_back(std::move(loaded.content));
  }
  if (members.empty()) refuse_family(name);
  return members;
}

void FontBook::refuse_family(std::string_view name) const {
  text::Typesetter& typesetter = *library_.typesetter();
  std::vector<std::string_view> known{family_of(*typesetter.built_in_fonts().front())};
  for (const text::Fonts& family : fallbacks_) known.emplace_back(family_of(*family.front()));
  for (const text::InstalledFont& font : installed_->fonts()) known.emplace_back(font.family);
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
  const std::string hint = spelling_hint(name, known);
  throw bad_input(R"(no font of the family {} is installed or among the scene's "fonts"{})", in_quotes(name),
                  hint.empty() ? R"(; give a font's file, or "DejaVu Sans", which is built in)" : hint);
}

void FontBook::add_fallback(const std::shared_ptr<const text::Font>& font) {
  const auto is_related = [&](const auto& member) {
    const auto& names = font->traits().names;
    return std::ranges::find_first_of(names, member->traits().names, text::is_same_family) != names.end();
  };
  auto family =
      std::ranges::find_if(fallbacks_, [&](const text::Fonts& each) { return std::ranges::any_of(each, is_related); });
  if (family == fallbacks_.end()) family = fallbacks_.emplace(family);
  if (std::ranges::count(*family, font) == 0) family->push_back(font);
}

void FontBook::record(const assets::File& file, const text::Fonts& fonts) {
  const auto add_to = [&](std::vector<assets::File>& files) {
    if (std::ranges::count(files, file.path, &assets::File::path) == 0) files.push_back(file);
  };
  add_to(files_);
  for (const auto& font : fonts) add_to(sources_[font]);
}

std::vector<assets::File> FontBook::files_of(const text::Fonts& fonts) const {
  std::vector<assets::File> files;
  for (const auto& font : fonts) {
    if (const auto source = sources_.find(font); source != sources_.end())
      files.insert(files.end(), source->second.begin(), source->second.end());
    for (const auto& [pattern, glob] : globs_) {
      const auto source = std::ranges::find(glob->sources, font, &assets::Loaded<text::Font>::content);
      if (source != glob->sources.end()) files.push_back(source->file);
    }
  }
  return files;
}

}  // namespace offstage::scene
