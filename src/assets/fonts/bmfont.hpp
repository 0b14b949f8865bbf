#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "assets/library.hpp"
#include "text/font/font.hpp"

namespace offstage::assets {

struct LoadedBmFont {
  std::shared_ptr<const text::Font> font;
  std::vector<File> files;  ///< The font's own, and its pages.
  std::vector<std::string> warnings;
};

/// By a file's first bytes.
bool starts_as_bmfont(ByteView head);
/// By those, or else by its name.
bool is_bmfont(const Library& library, const std::filesystem::path& path);

/// A BMFont file in text, XML, JSON or binary form, with its pages.
LoadedBmFont load_bmfont(Library& library, const std::filesystem::path& path);

}  // namespace offstage::assets
