#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "image/encode.hpp"
#include "jobs/frames.hpp"
#include "jobs/loader.hpp"
#include "jobs/output_pattern.hpp"
#include "jobs/workers.hpp"
#include "scene/evaluate.hpp"

namespace offstage::jobs {

struct RenderRequest {
  std::vector<std::filesystem::path> inputs;
  OutputPattern output;
  FrameChoice frames;
  scene::View view;
  image::EncodeOptions encoding;  ///< Its format is taken from `output`.
};

/// An input that could not be loaded, or one of its pictures that could not be made.
struct RenderFailure {
  std::filesystem::path input;
  std::optional<std::int64_t> frame;
  std::optional<std::filesystem::path> output;
  Error error;
};

/// Each list is in task order.
struct RenderReport {
  std::vector<std::string> written;
  std::vector<RenderFailure> failed;
  std::vector<Diagnostic> warnings;
};

/// Called after each picture, by one worker at a time.
using Progress = std::function<void(std::int64_t done, std::int64_t total)>;

/// Draws scenes into files. Nothing is drawn unless every input loads and every output's path is sound; a path that
/// is not is thrown.
RenderReport render_files(const RenderRequest& request, Loader& loader, Workers& workers,
                          const Progress& progress = {});

}  // namespace offstage::jobs
