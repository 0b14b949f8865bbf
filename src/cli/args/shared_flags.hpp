#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "cli/args/arguments.hpp"
#include "cli/args/command.hpp"
#include "image/codec/encode.hpp"
#include "jobs/inputs/batch.hpp"
#include "jobs/plan/frames.hpp"
#include "render/choice.hpp"
#include "scene/evaluate/evaluate.hpp"

/// Flags that several commands take: each group's description, and then its reader.
namespace offstage::cli {

std::vector<Flag> flags_of(std::initializer_list<std::vector<Flag>> groups);

std::vector<Flag> moment_flags();
Flag frames_flag();
/// Reads both of the above. Empty if no frame was named.
std::optional<jobs::FrameChoice> read_frames(const Arguments& arguments);

std::vector<Flag> subtree_flags();
Flag texture_flag();
/// Those, and the scale.
std::vector<Flag> view_flags();
scene::View read_view(const Arguments& arguments);

/// `--size N` or `WxH`.
std::optional<PixelSize> read_size(const Arguments& arguments);
/// Each `--size`, which may also be `Wx` or `xH`. The side that is left out is 0.
std::vector<PixelSize> read_open_sizes(const Arguments& arguments);

Flag strict_flag();
Flag skip_flag();
jobs::SkipList read_skipped(const Arguments& arguments);

/// Which files can be read.
std::vector<Flag> access_flags();
/// Those, and what counts as an error.
std::vector<Flag> reading_flags();
/// Those, and variables.
std::vector<Flag> loading_flags();
jobs::VariableSources read_variables(const Arguments& arguments);
/// The files and folders that those flags name.
std::vector<std::filesystem::path> variable_files(const Arguments& arguments);
assets::Options read_asset_options(const Arguments& arguments);

std::vector<Flag> encoding_flags();
image::EncodeOptions read_encoding(const Arguments& arguments);

Flag stats_flag();
Flag jobs_flag();
std::optional<int> read_jobs(const Arguments& arguments);

std::vector<Flag> gl_flags();
/// Those, and `--renderer`.
std::vector<Flag> renderer_flags();
render::Choice read_renderer(const Arguments& arguments);

}  // namespace offstage::cli
