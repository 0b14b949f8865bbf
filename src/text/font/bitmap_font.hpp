#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "text/font/distance_field.hpp"
#include "text/font/font.hpp"

namespace offstage::text {

/// Where a bitmap font's letters lie in its sheets, and how they are placed. Lengths are in the sheets' pixels.
struct BitmapMetrics {
  struct Letter {
    std::size_t sheet = 0;
    PixelRect region;  ///< Empty if it has no ink.
    Vec2 offset;       ///< Of its top-left corner, from the pen at the top of the line.
    double advance = 0;
  };

  std::string family;
  Design design;
  int size = 0;  ///< Of the em. Above 0.
  int line_height = 0;
  int baseline = 0;  ///< From the top of the line.
  std::unordered_map<char32_t, Letter> letters;
  std::map<std::pair<char32_t, char32_t>, double> kerning;
};

/// Text is set in normal form C, which renames some characters, such as the ohm sign. This adds the new names.
void add_composed_names(BitmapMetrics& metrics);

using Sheets = std::vector<std::shared_ptr<const image::Picture>>;

/// How a font's sheets hold distances, and the letters that were traced from them. Any number of threads may use it.
struct FieldLetters {
  explicit FieldLetters(FieldKind own) : kind(own) {}

  FieldKind kind;
  std::mutex mutex;  ///< Guards what follows.
  std::unordered_map<char32_t, std::shared_ptr<const Artwork>> traced;
};

/// A font with one look. Each letter's region lies inside its sheet, and `digest` stands for both metrics and sheets.
/// `field` is null unless the sheets hold distances.
std::shared_ptr<const Font> bitmap_font(std::shared_ptr<const BitmapMetrics> metrics, Sheets sheets,
                                        const Digest& digest, std::shared_ptr<FieldLetters> field = nullptr);

}  // namespace offstage::text
