#include "made_font.hpp"

#include <cstddef>

namespace offstage::test {
namespace {

std::string font_longs(const std::vector<std::size_t>& numbers) {
  std::string bytes;
  for (const std::size_t number : numbers)
    bytes += font_words({static_cast<int>(number >> 16U), static_cast<int>(number)});
  return bytes;
}

template <class Items>
int count_of(const Items& items) {
  return static_cast<int>(items.size());
}

std::string contours_of(const std::vector<PixelRect>& boxes) {
  if (boxes.empty()) return {};
  std::vector<int> ends;
  std::vector<int> x_steps;
  std::vector<int> y_steps;
  Rect all;
  PixelRect last;
  for (const PixelRect& box : boxes) {
    ends.push_back(count_of(x_steps) + 3);
    x_steps.insert(x_steps.end(), {box.x - last.right(), 0, box.width, 0});
    y_steps.insert(y_steps.end(), {box.y - last.y, box.height, 0, -box.height});
    all = hull(all, box.rect());
    last = box;
  }
  const PixelRect bounds = pixels_touched(all, {-9999, -9999, 20'000, 20'000});
  return font_words({count_of(boxes), bounds.x, bounds.y, bounds.right(), bounds.bottom()}) + font_words(ends) +
         font_words({0}) + std::string(x_steps.size(), '\1') + font_words(x_steps) + font_words(y_steps);
}

void add_variations(const MadeFont& font, std::map<std::string, std::string>& tables) {
  constexpr int one = 1 << 14;
  const int axes = count_of(font.axes);
  const int glyphs = count_of(font.glyphs) + 1;
  std::string& fvar = tables["fvar"] = font_words({1, 0, 16, 2, axes, 20, 0, 4 + 4 * axes});
  std::string regions = font_words({axes, axes});
  std::string deltas = font_words({glyphs, axes, axes});
  std::string row;
  for (int i = 0; const MadeFont::Axis& axis : font.axes) {
    fvar += axis.tag + font_words({axis.min, 0, axis.normal, 0, axis.max, 0, 0, 256});
    const std::vector<int> reach = axis.max > axis.normal ? std::vector{0, one, one} : std::vector{-one, -one, 0};
    for (int other = 0; other < axes; ++other) regions += font_words(other == i ? reach : std::vector{0, 0, 0});
    deltas += font_words({i++});
    row += font_words({axis.growth});
  }
  for (int i = 0; i < glyphs; ++i) deltas += row;
  tables["HVAR"] = font_words({1, 0}) + font_longs({20, 0, 0, 0}) + font_words({1, 0, 12, 1}) +
                   font_longs({12 + regions.size()}) + regions + deltas;
}

}  // namespace

std::string font_words(const std::vector<int>& numbers) {
  std::string bytes;
  for (const int number : numbers) bytes += {static_cast<char>(number >> 8), static_cast<char>(number)};
  return bytes;
}

std::string MadeFont::file() const {
  const int count = count_of(glyphs) + 1;
  const auto padded = [](std::string bytes, std::size_t size) { return bytes.append(size - bytes.size(), '\0'); };
  std::map<std::string, std::string> all = tables;
  all["head"] = padded(font_words({1, 0, 0, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000}), 50) + font_words({1, 0});
  all["hhea"] = padded(font_words({1, 0, 1000}), 34) + font_words({count});
  all["maxp"] = padded(font_words({1, 0, count}), 32);
  all["OS/2"] = padded(font_words({0, 0, weight_class, width_class}), 78);
  all["name"] =
      font_words({0, 1, 18, 3, 1, 0x409, 1, 2 * count_of(family), 0}) + font_words({family.begin(), family.end()});
  all["cmap"] = font_words({0, 1, 3, 10, 0, 12, 12, 0}) + font_longs({16 + 12 * glyphs.size(), 0, glyphs.size()});
  all["hmtx"] = font_words({500, 0});
  all["loca"] = font_longs({0, 0});
  for (std::size_t id = 0; const auto& [character, glyph] : glyphs) {
    all["cmap"] += font_longs({character, character, ++id});
    const std::string contours = contours_of(glyph.boxes);
    all["hmtx"] += font_words({glyph.advance}) + (contours.empty() ? font_words({0}) : contours.substr(2, 2));
    all["loca"] += font_longs({(all["glyf"] += contours).size()});
  }
  if (!axes.empty()) add_variations(*this, all);

  std::string directory = font_words({1, 0, count_of(all), 0, 0, 0});
  std::string body;
  for (const auto& [tag, table] : all) {
    directory += tag + font_longs({0, 12 + 16 * all.size() + body.size(), table.size()});
    body += padded(table, (table.size() + 3) / 4 * 4);
  }
  return directory + body;
}

}  // namespace offstage::test
