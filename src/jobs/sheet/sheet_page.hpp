#pragma once

#include <memory>
#include <span>
#include <string>

#include "image/picture.hpp"
#include "jobs/inputs/loader.hpp"
#include "scene/scene.hpp"

namespace offstage::jobs {

/// One cell of a contact sheet.
struct SheetTile {
  std::shared_ptr<const image::Picture> picture;  ///< No larger than the cell. Null if it could not be made.
  PixelSize own_size;                             ///< Before it was reduced.
  std::string name;
  std::string note;
  bool has_warning = false;
};

struct PageGrid {
  PixelSize box;  ///< What a picture may fill.
  int columns = 1;

  /// The most that a page with so many rows measures.
  PixelSize page_size(int rows) const;
};

struct PageHeading {
  std::string title;
  std::string note;
};

/// Turns tiles into the scene of a page. A character that no font has is a box.
class PageMaker {
 public:
  scene::Scene page(const PageGrid& grid, const PageHeading& heading, std::span<const SheetTile> tiles);

 private:
  Loader loader_{{.allows_missing_glyphs = true}};
};

/// Whether a picture has the margin of a page, even after lossy coding.
bool looks_like_page(const image::StraightBitmap& picture);

}  // namespace offstage::jobs
