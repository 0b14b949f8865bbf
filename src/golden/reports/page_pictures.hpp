#pragma once

#include <optional>
#include <vector>

#include "golden/reports/picture_store.hpp"
#include "golden/results.hpp"
#include "spec/value.hpp"

namespace offstage::golden {

/// Rows of the expected picture, and how far the actual picture has moved them.
struct MovedRows {
  int top = 0;
  int bottom = 0;
  image::Shift by;
};

/// A whole picture, or the tiles in which it is not what the page can work out from the picture before it.
struct PagePicture {
  PixelSize size;
  std::optional<Digest> file;             ///< In the store. There is none for no tiles.
  std::optional<std::vector<int>> tiles;  ///< Their numbers, row by row. The file holds them in the same order.
};

/// A test's pictures as page/pictures.js puts them together: the actual one from the expected one's moved rows, and
/// the difference from the actual one, faded.
struct PagePictures {
  std::optional<PagePicture> expected;
  std::optional<PagePicture> actual;
  std::optional<PagePicture> difference;
  std::vector<MovedRows> moves;

  /// On any thread.
  static PagePictures of(const Evidence& evidence, const image::Breakdown& breakdown, PictureStore& store);

  std::vector<Digest> files() const;
  spec::Value json() const;
};

}  // namespace offstage::golden
