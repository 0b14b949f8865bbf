#include "golden/record/map_layers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/strings/base64.hpp"
#include "base/strings/spelling.hpp"
#include "image/codec/deflate/deflate.hpp"

namespace offstage::golden {
namespace {

/// A record keeps every cell of a layer up to this size. Of a larger one, it keeps a sum for each column and row.
constexpr std::int64_t max_kept_cells = 65'536;
constexpr int max_kept_lines = 16'384;
constexpr std::size_t max_named_cells = 8;

bool keeps_cells(const PixelRect& area) { return area.size().area() <= max_kept_cells; }

/// How many numbers stand for the cells of `area`.
int kept_numbers(const PixelRect& area) {
  if (keeps_cells(area)) return static_cast<int>(area.size().area());
  return std::int64_t{area.width} + area.height <= max_kept_lines ? area.width + area.height : 0;
}

/// What a cell adds to the sum of a line, in which it has that place.
std::uint32_t term_of_line(int place, std::uint32_t gid) {
  const std::array words{static_cast<std::uint32_t>(place), gid};
  return fingerprint_of(Digest::of({reinterpret_cast<const std::uint8_t*>(words.data()), sizeof words}));
}

spec::Value kept_cells(const assets::Cells& cells) {
  const PixelRect area = cells.area();
  std::vector<std::uint32_t> numbers(kept_numbers(area));
  for (int row = 0; row < area.height && !numbers.empty(); ++row) {
    cells.for_each_in({{area.x, area.y + row}, {1, 0}, area.width}, [&](assets::Cell cell, std::size_t use) {
      const std::uint32_t gid = cells.uses()[use].gid.bits;
      if (keeps_cells(area)) {
        numbers[row * area.width + cell.x - area.x] = gid;
      } else {
        numbers[cell.x - area.x] += term_of_line(cell.y, gid);
        numbers[area.width + row] += term_of_line(cell.x, gid);
      }
    });
  }
  Bytes bytes;
  for (const std::uint32_t number : numbers) {
    for (const unsigned shift : {0U, 8U, 16U, 24U}) bytes.push_back(static_cast<std::uint8_t>(number >> shift));
  }
  return spec::Value::array(
      {area.x, area.y, area.width, area.height, to_base64(image::deflated(bytes, image::Effort::moderate))});
}

struct KeptLayer {
  bool has_cells = false;
  std::map<std::pair<int, int>, std::uint32_t> cells;  ///< By row and column.
  std::map<int, std::uint32_t> columns;
  std::map<int, std::uint32_t> rows;
};

/// A value that says nothing of cells, or is damaged, is bad input.
KeptLayer kept_layer_in(const spec::Value& value) {
  const std::span<const spec::Value> fields = value.items();
  const auto is_index = [](const spec::Value& each) { return each.is_number() && std::abs(each.number()) < 1 << 30; };
  if (fields.size() < 5 || !std::ranges::all_of(fields.first(4), is_index) || !fields[4].is_string())
    throw bad_input("no cells");
  const auto index = [&](std::size_t i) { return static_cast<int>(fields[i].number()); };
  const PixelRect area{index(0), index(1), std::max(index(2), 0), std::max(index(3), 0)};
  KeptLayer layer{keeps_cells(area)};
  if (area.empty()) return layer;
  if (kept_numbers(area) == 0) throw bad_input("no cells");
  for (int i = 0; const std::uint32_t number :
                  assets::decode_gids(fields[4].string(), "base64", "zlib", {kept_numbers(area), 1})) {
    if (number != 0 && layer.has_cells) {
      const assets::Cell cell{area.x + i % area.width, area.y + i / area.width};
      layer.cells[{cell.y, cell.x}] = number;
      layer.columns[cell.x] += term_of_line(cell.y, number);
      layer.rows[cell.y] += term_of_line(cell.x, number);
    } else if (number != 0) {
      (i < area.width ? layer.columns[area.x + i] : layer.rows[area.y + i - area.width]) = number;
    }
    ++i;
  }
  return layer;
}

template <class Place>
std::set<Place> places_that_differ(const std::map<Place, std::uint32_t>& was,
                                   const std::map<Place, std::uint32_t>& is) {
  std::vector<std::pair<Place, std::uint32_t>> in_one;
  std::set_symmetric_difference(was.begin(), was.end(), is.begin(), is.end(), std::back_inserter(in_one));
  std::set<Place> places;
  for (const auto& each : in_one) places.insert(each.first);
  return places;
}

template <class Place, class Spell>
std::string list_places(const std::set<Place>& places, const Spell& spell) {
  std::string list;
  for (std::size_t named = 0; const Place& place : places) {
    if (named++ == max_named_cells) return fmt::format("{} and {} more", list, places.size() - max_named_cells);
    list += (list.empty() ? "" : ", ") + spell(place);
  }
  return list;
}

std::string contrast_layers(const KeptLayer& was, const KeptLayer& is) {
  const std::set<int> columns = places_that_differ(was.columns, is.columns);
  const std::set<int> rows = places_that_differ(was.rows, is.rows);
  if (columns.empty() || rows.empty()) return "";
  std::set<std::pair<int, int>> cells;
  if (was.has_cells && is.has_cells) {
    cells = places_that_differ(was.cells, is.cells);
  } else if (columns.size() == 1 || rows.size() == 1) {
    for (const int row : rows) {
      for (const int column : columns) cells.emplace(row, column);
    }
  } else {
    const auto spell = [](int line) { return std::to_string(line); };
    return fmt::format(" in the columns {}, of the rows {}", list_places(columns, spell), list_places(rows, spell));
  }
  return fmt::format(" in {}: {}", counted(cells.size(), "cell"), list_places(cells, [](const auto& cell) {
                       return fmt::format("({}, {})", cell.second, cell.first);
                     }));
}

}  // namespace

std::vector<Ingredient> layers_of(const assets::TileMap& map, std::size_t file) {
  std::vector<Ingredient> layers;
  std::map<std::string_view, int> namesakes;
  for (const assets::MapLayer& layer : map.layers) {
    const auto* const tiles = std::get_if<assets::MapLayer::Tiles>(&layer.content);
    const int number = ++namesakes[layer.path];
    layers.push_back({Ingredient::Kind::layer,
                      number == 1 ? layer.path : fmt::format("{}#{}", layer.path, number),
                      fingerprint_of(layer.digest) ^ (tiles != nullptr ? fingerprint_of(tiles->cells->digest()) : 0),
                      {file},
                      tiles != nullptr ? kept_cells(*tiles->cells) : spec::Value()});
  }
  return layers;
}

std::string changed_cells(const spec::Value& was, const spec::Value& is) {
  try {
    return contrast_layers(kept_layer_in(was), kept_layer_in(is));
  } catch (const Error&) {
    return "";
  }
}

}  // namespace offstage::golden
