#include "jobs/sheet/sheet_page.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "jobs/inputs/made_scene.hpp"
#include "jobs/sheet/label.hpp"
#include "scene/evaluate/painter.hpp"
#include "text/typesetter.hpp"

namespace offstage::jobs {
namespace {

using image::SharedPicture;
using spec::Value;
using Checks = std::array<image::Rgba8, 2>;

constexpr image::Rgba8 paper{0x1b, 0x1e, 0x24, 255};
constexpr std::string_view strong_ink = "#e8eaee";
constexpr std::string_view faint_ink = "#8f97a5";
/// A picture's own area is lighter than the rest of its cell, and shows both black and white.
constexpr Checks cell_checks{{{0x27, 0x2b, 0x33, 255}, {0x2e, 0x33, 0x3c, 255}}};
constexpr Checks picture_checks{{{0x80, 0x84, 0x8c, 255}, {0x94, 0x98, 0xa0, 255}}};

constexpr int margin = 24;
constexpr int gutter = 12;
constexpr int heading_height = 52;
constexpr int label_gap = 5;
constexpr int label_line = 15;
constexpr int name_size = 12;
constexpr int narrowest_cell = 96;
constexpr int narrowest_heading = 280;
constexpr int greatest_zoom = 8;

int cell_width(const PageGrid& grid) { return std::max(grid.box.width, narrowest_cell); }

int label_height(int name_lines) { return label_gap + (name_lines + 1) * label_line; }

SharedPicture checkerboard(PixelSize size, const Checks& checks) {
  constexpr int side = 8;
  image::Bitmap board(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; image::Rgba8 & pixel : board.row(y)) pixel = checks[(x++ / side + y / side) % 2];
  }
  return image::picture_of(std::move(board));
}

/// Pictures that are in no file, each with square pixels.
struct SpriteList final : scene::Content {
  std::vector<draw::Sprite> sprites;

  void paste(const SharedPicture& picture, const PixelRect& part, const PixelRect& place) {
    sprites.push_back({{picture, part, draw::Filter::nearest}, {place.rect()}});
  }
  scene::Box box(const scene::Room& /*room*/) const override { return {}; }
  void paint(scene::Painter& painter) const override {
    for (const draw::Sprite& sprite : sprites) painter.draw(sprite);
  }
};

int zoom_of(const SheetTile& tile, PixelSize box) {
  // A drawing has been enlarged already.
  if (!tile.picture || tile.picture->size.area() > tile.own_size.area()) return 1;
  return std::clamp(std::min(box.width / tile.own_size.width, box.height / tile.own_size.height), 1, greatest_zoom);
}

/// `64 × 32 at 200%`, and then the tile's note.
std::string caption_of(const SheetTile& tile, int zoom) {
  if (!tile.picture) return "failed";
  const auto [width, height] = tile.own_size;
  const PixelSize shown = tile.picture->size;
  const double percent = 100.0 * zoom * std::max(shown.width, shown.height) / std::max(width, height);
  std::string caption = fmt::format("{} × {}", width, height);
  if (shown != tile.own_size || zoom > 1) caption += fmt::format(" at {:.0f}%", std::max(percent, 1.0));
  return tile.note.empty() ? caption : fmt::format("{} · {}", caption, tile.note);
}

/// Sets a page out from the top down.
class PageLayout {
 public:
  PageLayout(const PageGrid& grid, const PageHeading& heading, const text::Face& face) : grid_(grid), face_(&face) {
    const int width = grid.page_size(0).width - 2 * margin;
    add_text(heading.title, {margin, margin - 4, width, 24}, 18, strong_ink);
    add_text(heading.note, {margin, margin + 22, width, label_line}, 12, faint_ink);
  }

  /// A row is only as tall as its pictures and names need.
  void add_row(std::span<const SheetTile> tiles) {
    int height = std::min(grid_.box.height, narrowest_cell / 2);
    int name_lines = 1;
    for (const SheetTile& tile : tiles) {
      if (tile.picture) height = std::max(height, tile.picture->size.height * zoom_of(tile, grid_.box));
      if (!Label(tile.name, *face_, name_size).fits(cell_width(grid_))) name_lines = 2;
    }
    for (PixelRect cell{margin, top_, cell_width(grid_), height}; const SheetTile& tile : tiles) {
      add_cell(tile, cell, name_lines);
      cell.x += cell.width + gutter;
    }
    top_ += height + label_height(name_lines) + gutter;
  }

  scene::Scene scene(Loader& loader) && {
    const Value size = Value::array({grid_.page_size(0).width, top_ - gutter + margin});
    const std::string background = fmt::format("#{:02x}{:02x}{:02x}", paper.red, paper.green, paper.blue);
    scene::Scene page =
        loader.load_made("", Value::object({{"size", size}, {"background", background}, {"nodes", std::move(nodes_)}}));
    page.nodes.front().content = std::move(pictures_);
    return page;
  }

 private:
  void add_text(std::string_view text, const PixelRect& place, int font_size, std::string_view color) {
    const std::string fitted = Label(text, *face_, font_size).fitted(place.width, place.height / label_line);
    nodes_.push(Value::object({{"type", "text"},
                               {"text", literal(fitted)},
                               {"position", Value::array({place.x, place.y})},
                               {"font_size", font_size},
                               {"line_height", std::max(1.0, static_cast<double>(label_line) / font_size)},
                               {"align", "left"},
                               {"color", color}}));
  }

  void add_cell(const SheetTile& tile, const PixelRect& cell, int name_lines) {
    const int zoom = zoom_of(tile, grid_.box);
    pictures_->paste(dark_board_, PixelRect::of(cell.size()), cell);
    if (tile.picture) {
      const PixelSize size = tile.picture->size;
      const PixelRect inset{(cell.width - size.width * zoom) / 2, (cell.height - size.height * zoom) / 2,
                            size.width * zoom, size.height * zoom};
      const PixelRect place{cell.x + inset.x, cell.y + inset.y, inset.width, inset.height};
      pictures_->paste(light_board_, inset, place);
      pictures_->paste(tile.picture, PixelRect::of(size), place);
    }
    const int top = cell.bottom() + label_gap;
    add_text(tile.name, {cell.x, top, cell.width, name_lines * label_line}, name_size, strong_ink);
    add_text(caption_of(tile, zoom), {cell.x, top + name_lines * label_line, cell.width, label_line}, 10, faint_ink);
  }

  PageGrid grid_;
  const text::Face* face_;
  SharedPicture dark_board_ = checkerboard({cell_width(grid_), grid_.box.height}, cell_checks);
  SharedPicture light_board_ = checkerboard({cell_width(grid_), grid_.box.height}, picture_checks);
  std::shared_ptr<SpriteList> pictures_ = std::make_shared<SpriteList>();
  Value nodes_ = Value::array({Value::object({{"type", "group"}})});  ///< The first holds the pictures' place.
  int top_ = margin + heading_height;
};

}  // namespace

PixelSize PageGrid::page_size(int rows) const {
  return {2 * margin + std::max(columns * (cell_width(*this) + gutter) - gutter, narrowest_heading),
          2 * margin + heading_height + rows * (box.height + label_height(2) + gutter) - gutter};
}

scene::Scene PageMaker::page(const PageGrid& grid, const PageHeading& heading, std::span<const SheetTile> tiles) {
  const std::shared_ptr<const text::Face> face = loader_.library().typesetter()->built_in_fonts().front()->face({});
  PageLayout layout(grid, heading, *face);
  Hasher pictures;
  for (const SheetTile& tile : tiles) pictures.add(tile.picture ? tile.picture->digest : Digest());
  while (!tiles.empty()) {
    const std::size_t count = std::min(tiles.size(), static_cast<std::size_t>(grid.columns));
    layout.add_row(tiles.first(count));
    tiles = tiles.subspan(count);
  }
  scene::Scene page = std::move(layout).scene(loader_);
  page.digest = pictures.add(page.digest).digest();
  return page;
}

bool looks_like_page(const image::StraightBitmap& picture) {
  constexpr int lossy_error = 6;
  const auto is_paper = [](image::Rgba8 pixel) {
    return pixel.alpha == paper.alpha && std::max({std::abs(pixel.red - paper.red), std::abs(pixel.green - paper.green),
                                                   std::abs(pixel.blue - paper.blue)}) <= lossy_error;
  };
  return picture.width() >= 2 * margin + narrowest_heading && std::ranges::all_of(picture.row(0), is_paper) &&
         std::ranges::all_of(picture.row(picture.height() - 1), is_paper);
}

}  // namespace offstage::jobs
