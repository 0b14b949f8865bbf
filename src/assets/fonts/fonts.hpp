#pragma once

#include <span>
#include <vector>

#include "assets/library.hpp"
#include "text/font/installed_fonts.hpp"

namespace offstage::assets {

bool has_outline_font_ending(const std::filesystem::path& path);

/// Whether the name of a font is a file's or a glob, not a family's.
bool is_font_file(std::string_view name);

/// All the fonts in a file.
Loaded<text::Fonts> load_fonts(Library& library, const std::filesystem::path& path, Owner owner = Owner::user);

/// The members of an installed family that are nearest to each of `looks`. None if there is no such family.
std::vector<Loaded<text::Font>> load_installed_family(Library& library, const text::InstalledFonts& installed,
                                                      std::string_view family, std::span<const text::Look> looks);

}  // namespace offstage::assets
