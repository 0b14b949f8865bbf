#pragma once

#include <optional>

#include "jobs/render.hpp"

namespace offstage::jobs {

struct SheetRequest {
  std::vector<std::filesystem::path> inputs;
  VariableSources variables;
  OutputPattern output;  ///< Pictures for which it gives one name share a sheet. `{page}` counts from 1.
  std::optional<FrameChoice> frames;
  std::optional<PixelSize> box;  ///< What each picture may fill.
  std::optional<int> columns;
  image::EncodeOptions encoding;
  bool keeps_going = false;
  bool is_strict = false;
};

/// Draws labelled contact sheets. Only one page's pictures are held at a time.
RenderReport make_sheets(const SheetRequest& request, Loader& loader, Workers& workers, const Progress& progress = {});

}  // namespace offstage::jobs
