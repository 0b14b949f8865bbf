#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "base/io/files.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/movie/movie_assembly.hpp"
#include "jobs/plan/plan.hpp"
#include "jobs/run/ordered_sink.hpp"

namespace offstage::jobs {

class FrameWorker;

/// Streams the frames of a schedule into its animated files. A frame is encoded by the worker that draws the last of it
/// and its two neighbours, and only a few frames for each worker are ever held.
class MovieMaker {
 public:
  using Stream = std::function<void(ByteView)>;
  /// Called in task order, once a frame is in its file. After a file's last frame, that file is in place.
  using Written = std::function<void(std::int64_t index)>;
  using Draw = std::function<const image::Bitmap&()>;

  /// The schedule must outlive it.
  MovieMaker(const Schedule& schedule, const image::EncodeOptions& options, int workers, Stream stream,
             Written written);

  /// Does one task of the schedule, on any thread. Tasks must be started in order. `is_opaque` is true of all
  /// the frames of a file or of none.
  void add(std::int64_t index, bool is_opaque, FrameWorker& worker, const Draw& draw);

 private:
  using SharedFrame = std::shared_ptr<const image::MovieFrame>;

  /// A frame that is not yet encoded, and those of its neighbours that have been drawn.
  struct Gathering {
    SharedFrame before;
    SharedFrame frame;
    SharedFrame after;
    image::FrameSlot slot;

    bool is_whole() const { return frame && (before || slot.is_first()) && (after || slot.is_last()); }
  };
  using Gatherings = std::map<std::int64_t, Gathering>;

  /// Returns those that the frame makes whole.
  Gatherings gather(std::int64_t index, const SharedFrame& frame);
  void begin_file(std::int64_t index, const Task& task);
  void write(std::int64_t index, ByteView piece);

  const Schedule* schedule_;
  image::EncodeOptions options_;
  Stream stream_;
  Written written_;
  OrderedSink sink_;
  std::optional<AtomicFile> file_;  ///< This and the assembly are used only from within the sink.
  std::unique_ptr<image::MovieAssembly> assembly_;

  std::mutex mutex_;  ///< Guards what follows.
  Gatherings gatherings_;
  std::map<std::int64_t, image::MovieShape> shapes_;  ///< By first frame, until that is written.
};

}  // namespace offstage::jobs
