#pragma once

#include <optional>

#include "jobs/render.hpp"

namespace offstage::jobs {

struct SheetRequest {
  /// Pictures for which its output gives one name share a sheet. `{page}` counts from 1. Its files are the pages.
  RenderRequest batch;
  bool spreads_frames = true;    ///< A few through each scene, in place of the batch's.
  std::optional<PixelSize> box;  ///< What each picture may fill.
  std::optional<int> columns;
};

/// Draws labelled contact sheets. Only one page's pictures are held at a time.
RenderReport make_sheets(const SheetRequest& sheet, Loader& loader, Workers& workers, const Progress& progress = {});

}  // namespace offstage::jobs
