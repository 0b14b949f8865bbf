#include "assets/fonts/fonts.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "text/font/font_file.hpp"

namespace offstage::assets {

bool has_outline_font_ending(const std::filesystem::path& path) {
  constexpr std::array endings{".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"};
  return std::ranges::count(endings, ending_of(path)) > 0;
}

bool is_font_file(std::string_view name) {
  const std::string lower = lower_case(name);
  return name.find_first_of("/\\*") != std::string_view::npos || has_outline_font_ending(name) ||
         lower.ends_with(".fnt") || lower.ends_with(".xml");
}

Loaded<text::Fonts> load_fonts(Library& library, const std::filesystem::path& path, Owner owner) {
  const auto decode = [](ByteView bytes, const Digest& digest) {
    return Library::Decoded{std::make_shared<const text::Fonts>(text::read_fonts(bytes, digest)), bytes.size()};
  };
  return library.load<text::Fonts>(path, "fonts", decode, owner);
}

std::vector<Loaded<text::Font>> load_installed_family(Library& library, const text::InstalledFonts& installed,
                                                      std::string_view family, std::span<const text::Look> looks) {
  std::vector<const text::InstalledFont*> members;
  for (const text::InstalledFont& font : installed.fonts()) {
    if (text::is_same_family(font.family, family)) members.push_back(&font);
  }
  if (members.empty()) return {};

  std::vector<Loaded<text::Font>> chosen;
  for (const text::Look& look : looks) {
    const text::InstalledFont* nearest =
        std::ranges::min(members, {}, [&](const text::InstalledFont* font) { return font->design.distance_to(look); });
    Loaded<text::Fonts> loaded = load_fonts(library, nearest->file, Owner::machine);
    if (nearest->index >= loaded.content->size()) {
      throw bad_input("{} has changed since the installed fonts were listed", nearest->file.string());
    }
    const auto& font = (*loaded.content)[nearest->index];
    if (std::ranges::count(chosen, font, &Loaded<text::Font>::content) == 0)
      chosen.push_back({font, std::move(loaded.file)});
  }
  return chosen;
}

}  // namespace offstage::assets
