#include "image/codec/movie/video_writer.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/io/spool.hpp"
#include "image/codec/movie/ffmpeg.hpp"
#include "image/codec/samples.hpp"

namespace offstage::image {
namespace {

/// The H.264 that players take has even sides.
PixelSize video_size(PixelSize size, Format format) {
  return format == Format::mp4 ? PixelSize{size.width + size.width % 2, size.height + size.height % 2} : size;
}

std::vector<std::string> ffmpeg_arguments(const EncodeOptions& options, const MovieShape& shape) {
  std::vector<std::string> arguments;
  const auto add = [&](std::string option, std::string value) {
    arguments.push_back(std::move(option));
    arguments.push_back(std::move(value));
  };
  const PixelSize size = video_size(shape.size, options.format);
  add("-f", "rawvideo");
  add("-pixel_format", "rgba");
  add("-video_size", fmt::format("{}x{}", size.width, size.height));
  add("-framerate", fmt::format("{:.9f}", 1 / shape.tick));
  add("-i", Ffmpeg::input_name);
  const bool has_alpha = options.format == Format::webm && !shape.is_opaque;
  add("-vf", fmt::format("scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format={},"
                         "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709",
                         has_alpha ? "yuva420p" : "yuv420p"));
  for (const char* const tag : {"-colorspace", "-color_primaries", "-color_trc"}) add(tag, "bt709");
  add("-color_range", "tv");
  // So that the bytes follow neither the machine's cores nor chance.
  add("-threads", "4");
  add("-fflags", "+bitexact");
  const int loss = 100 - options.quality;
  if (options.format == Format::mp4) {
    add("-c:v", "libx264");
    add("-preset", options.compression == Compression::small ? "slow" : "faster");
    add("-crf", std::to_string(15 + loss * 3 / 10));
    add("-movflags", "+faststart");
    add("-f", "mp4");
  } else {
    add("-c:v", "libvpx-vp9");
    add("-cpu-used", options.compression == Compression::small ? "1" : "5");
    add("-row-mt", "1");
    add("-crf", std::to_string(20 + loss * 43 / 100));
    add("-b:v", "0");
    add("-f", "webm");
  }
  arguments.emplace_back(Ffmpeg::output_name);
  return arguments;
}

/// ffmpeg goes back to put the index first, so it writes to a file even if the video is for a pipe.
class VideoAssembly final : public MovieAssembly {
 public:
  VideoAssembly(const EncodeOptions& options, const MovieShape& shape, const std::filesystem::path& folder, Write write)
      : write_(std::move(write)),
        tick_(shape.tick),
        video_(folder),
        ffmpeg_(ffmpeg_arguments(options, shape), video_, folder) {}

  void add(ByteView part, double seconds) override {
    elapsed_ += seconds;
    for (; ticks_ < std::max(std::llround(elapsed_ / tick_), 1LL); ++ticks_) ffmpeg_.feed(part);
  }

  void finish() override {
    ffmpeg_.finish();
    bool is_empty = true;
    video_.read([&](ByteView part) {
      is_empty = false;
      write_(part);
    });
    if (is_empty) throw machine_fault("ffmpeg wrote nothing");
  }

 private:
  Write write_;
  double tick_;
  double elapsed_ = 0;
  std::int64_t ticks_ = 0;
  Spool video_;
  Ffmpeg ffmpeg_;
};

}  // namespace

void write_video_frame(Bytes& part, const Bitmap& bitmap, Format format) {
  const PixelSize size = video_size(bitmap.size(), format);
  const std::size_t row_bytes = std::size_t{4} * size.width;
  part.resize(row_bytes * size.height);
  for (int y = 0; y < size.height; ++y) {
    const std::span<const Rgba8> row = bitmap.row(std::min(y, bitmap.height() - 1));
    const std::span<std::uint8_t> samples = std::span(part).subspan(row_bytes * y, row_bytes);
    to_samples(row, 4, samples.data());
    to_samples(row.last(1), 4, samples.last(4).data());
  }
}

std::unique_ptr<MovieAssembly> begin_video(const EncodeOptions& options, const MovieShape& shape,
                                           const std::filesystem::path& folder, MovieAssembly::Write write) {
  return std::make_unique<VideoAssembly>(options, shape, folder, std::move(write));
}

}  // namespace offstage::image
