#include "scene/font_book.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "assets/bmfont.hpp"
#include "assets/fonts.hpp"
#include "base/spelling.hpp"
#include "base/unicode.hpp"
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

FontBook::FontBook(spec::Reader& reader, const spec::Value& root, std::filesystem::path folder,
                   assets::Library& library, std::vector<assets::File>& files)
    : reader_(reader), folder_(std::move(folder)), library_(library), files_(files) {
  const spec::Value* names = root.find("fonts");
  if (names == nullptr) return;
  constexpr std::array<text::Look, 4> usual_looks{{{400, false}, {700, false}, {400, true}, {700, true}}};
  for (const spec::Value& name : names->items()) {
    // The scene's table of fields tells of what is not a string.
    const text::Fonts fonts = name.is_string() ? find(name, usual_looks) : text::Fonts();
    lacks_a_fallback_ = lacks_a_fallback_ || fonts.empty();
    for (const auto& font : fonts) add_fallback(font);
  }
}

std::vector<text::Fonts> FontBook::families(const spec::Value* name, std::span<const text::Look> looks) {
  std::vector<text::Fonts> families;
  if (name != nullptr && families.emplace_back(find(*name, looks)).empty()) return {};
  if (lacks_a_fallback_) return {};
  families.insert(families.end(), fallbacks_.begin(), fallbacks_.end());
  families.push_back(library_.typesetter()->built_in_fonts());
  return families;
}

text::Fonts FontBook::find(const spec::Value& name, std::span<const text::Look> looks) {
  if (!name.is_string() || trimmed(name.string()).empty()) {
    reader_.fail_expecting(name, "a font's family or file");
    return {};
  }
  try {
    if (!assets::is_font_file(name.string())) return find_family(name.string(), looks);
    if (assets::is_bmfont_name(name.string())) {
      const assets::LoadedBmFont loaded = assets::load_bmfont(library_, folder_ / name.string());
      for (const assets::File& file : loaded.files) record(file, {loaded.font});
      if (!loaded.warning.empty()) reader_.warn(name, name.string() + ": " + loaded.warning);
      return {loaded.font};
    }
    const assets::Loaded<text::Fonts> loaded = assets::load_fonts(library_, folder_ / name.string());
    record(loaded.file, *loaded.content);
    return *loaded.content;
  } catch (const Error& error) {
    reader_.fail(name, error);
    return {};
  }
}

text::Fonts FontBook::find_family(std::string_view name, std::span<const text::Look> looks) {
  text::Fonts members;
  for (const text::Fonts& family : fallbacks_) add_members(family, name, members);
  if (members.empty()) add_members(library_.typesetter()->built_in_fonts(), name, members);
  if (!members.empty()) return members;
  for (assets::Loaded<text::Font>& loaded : assets::load_installed_family(library_, name, looks)) {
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
  for (const text::InstalledFont& font : typesetter.installed_fonts()) known.emplace_back(font.family);
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
  const std::string hint = spelling_hint(name, known);
  throw bad_input(R"(no font of the family {} is installed or among the scene's "fonts"{})", in_quotes(name),
                  hint.empty() ? R"(; give a font's file, or "DejaVu Sans", which is built in)" : hint);
}

void FontBook::add_fallback(const std::shared_ptr<const text::Font>& font) {
  auto family = std::ranges::find_if(
      fallbacks_, [&](const text::Fonts& each) { return family_of(*each.front()) == family_of(*font); });
  if (family == fallbacks_.end()) family = fallbacks_.emplace(family);
  family->push_back(font);
}

void FontBook::record(const assets::File& file, const text::Fonts& fonts) {
  const auto add_to = [&](std::vector<assets::File>& files) {
    if (std::ranges::count(files, file.path, &assets::File::path) == 0) files.push_back(file);
  };
  add_to(files_);
  for (const auto& font : fonts) add_to(sources_[font]);
}

std::vector<assets::File> FontBook::files_for(std::string_view text, const std::vector<text::Fonts>& families,
                                              text::Look look) const {
  // The first font for letters sets the lines' height, whatever it has. Emoji may pass over those for letters.
  std::set<char32_t> unset;
  while (!text.empty()) unset.insert(take_code_point(text));
  std::erase_if(unset, [](char32_t character) { return character < U' '; });
  std::set<char32_t> unset_emoji(unset.upper_bound(U'~'), unset.end());
  bool has_primary = false;

  std::vector<assets::File> files;
  for (text::Fonts family : families) {
    std::ranges::stable_sort(family, {}, [&](const auto& font) { return font->traits().design.distance_to(look); });
    for (const auto& font : family) {
      const std::shared_ptr<const text::Face> face = font->face(look);
      const bool is_emoji = face->traits().is_emoji;
      const bool is_primary = !is_emoji && !std::exchange(has_primary, true);
      const auto taken = std::erase_if(is_emoji ? unset_emoji : unset, [&](char32_t each) { return face->has(each); });
      const auto source = sources_.find(font);
      if (source == sources_.end() || (!is_primary && taken == 0)) continue;
      files.insert(files.end(), source->second.begin(), source->second.end());
    }
  }
  return files;
}

}  // namespace offstage::scene
