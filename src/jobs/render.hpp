#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/thumbnail.hpp"
#include "jobs/inputs/batch.hpp"
#include "jobs/inputs/loader.hpp"
#include "jobs/machine.hpp"
#include "jobs/plan/findings.hpp"
#include "jobs/plan/frames.hpp"
#include "jobs/plan/output_pattern.hpp"
#include "jobs/run/workers.hpp"
#include "scene/view.hpp"

namespace offstage::jobs {

/// Every `count`-th file of a run, from the one at `index`.
struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;
};

/// The files that a run has read, and those that it is about to write.
struct FileAccess {
  std::vector<std::filesystem::path> reads;
  std::vector<std::filesystem::path> writes;
};

/// Those that are drawn when none are named: all, if the output can hold them.
FrameChoice default_frames(const OutputPattern& output);

struct RenderRequest {
  std::vector<std::filesystem::path> inputs;
  VariableSources variables;
  OutputPattern output;
  FrameChoice frames;
  scene::View view;
  std::vector<image::ThumbnailBox> thumbnails;  ///< Each sets the view's scale. With any, pictures are inputs too.
  image::EncodeOptions encoding;                ///< Its format is taken from `output`.
  Shard shard;
  bool keeps_going = false;
  bool is_strict = false;
  bool is_incremental = false;
  bool plays_pictures = true;   ///< If not, an animated picture is only its first frame.
  bool lists_pictures = false;  ///< In the report.
  SkipList skipped;
  MachineDigest machine;  ///< Only if it is incremental.
  /// Drawn instead of `inputs`. Its paths start from the current folder.
  std::shared_ptr<const spec::Document> inline_scene;
  /// The same, for a picture.
  image::SharedPicture inline_picture;
  std::shared_ptr<const Bytes> inline_picture_file;
  /// Takes the pieces of an `output` that is a stream.
  std::function<void(ByteView)> stream = write_standard_output;
  /// Asked once all is loaded and checked. False ends the run with nothing drawn.
  std::function<bool(const FileAccess&)> may_draw;

  /// Of all that decides a file's bytes, besides its inputs and frames.
  Digest digest_of_options() const;
};

/// Whether `view` shows the input's stored pixels as they are.
bool is_copied(const Input& input, const scene::View& view);

/// Those of a picture whose decoder gave `own`, or of the sheet of an atlas's frame.
std::vector<Diagnostic> still_warnings(const Subject& subject, const image::Warnings& own);

/// An input or a row that could not be loaded or named, or one of its pictures that could not be made.
struct RenderFailure {
  std::filesystem::path input;
  std::optional<std::int64_t> row;  ///< From 1.
  std::optional<std::int64_t> frame;
  std::optional<std::filesystem::path> output;
  std::optional<std::string> sprite;  ///< An atlas frame's whole name.
};

RenderFailure failure_of(const Batch& batch, std::int64_t index);

/// A file that was written, or was up to date.
struct MadePicture {
  std::string path;
  PixelSize size;
  std::filesystem::path input;
  std::string part;  ///< What tells it from the input's others of its size: a row, an atlas frame, a frame, or nothing.
};

/// Each list is in the plan's order.
struct RenderReport {
  std::vector<std::string> written;
  std::vector<std::string> skipped;
  std::vector<MadePicture> pictures;
  std::vector<RenderFailure> failed;
  std::vector<Error> errors;
  std::vector<Diagnostic> warnings;

  std::vector<std::filesystem::path> passed_over;  ///< For `unused_files`, with the next.
  std::vector<std::filesystem::path> files_read;

  /// Takes all but the inputs and the bystanders.
  void add(FoundInputs& found);
  /// Does `work` on the batch, and takes in what it throws and all that it finds.
  void add_run(const Batch& batch, bool is_strict, const std::function<void(Findings&)>& work);
};

/// Called after each picture, by one worker at a time.
using Progress = std::function<void(std::int64_t done, std::int64_t total)>;

/// Draws inputs into files. Unless the request keeps going, nothing is drawn until every scene has loaded with every
/// row and every output's path is sound.
RenderReport render_files(const RenderRequest& request, Loader& loader, Workers& workers,
                          const Progress& progress = {});

}  // namespace offstage::jobs
