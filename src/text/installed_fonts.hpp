#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "text/font.hpp"

namespace offstage::text {

struct InstalledFont {
  std::string family;
  std::filesystem::path file;
  std::size_t index = 0;  ///< In a collection.
  Design design;
};

/// What Fontconfig knows of, once for each name of a font's family, in the order of the files' paths.
std::vector<InstalledFont> list_installed_fonts();

}  // namespace offstage::text
