#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "text/font/font.hpp"

namespace offstage::text {

struct InstalledFont {
  std::string family;
  std::filesystem::path file;
  std::size_t index = 0;  ///< In a collection.
  Design design;
};

/// What Fontconfig knows of at one time.
class InstalledFonts {
 public:
  InstalledFonts();

  /// Once for each name of a font's family, in the order of the files' paths.
  const std::vector<InstalledFont>& fonts() const { return fonts_; }
  /// Whether no font can have been installed or removed since.
  bool is_current() const;

 private:
  std::vector<InstalledFont> fonts_;
  std::vector<std::filesystem::path> folders_;  ///< Where fonts are looked for, whether or not they exist.
  std::optional<Digest> version_;               ///< Of the folders, unless one changed while they were listed.
};

}  // namespace offstage::text
