#include "image/codec/movie/movie_assembly.hpp"

#include <utility>

#include "image/codec/movie/video_writer.hpp"
#include "image/codec/webp/webp_writer.hpp"

namespace offstage::image {
namespace {

/// For parts that are the file as they are.
class PlainAssembly final : public MovieAssembly {
 public:
  explicit PlainAssembly(Write write) : write_(std::move(write)) {}

  void add(ByteView part, double /*seconds*/) override { write_(part); }
  void finish() override {}

 private:
  Write write_;
};

}  // namespace

std::unique_ptr<MovieAssembly> MovieAssembly::begin(const EncodeOptions& options, const MovieShape& shape,
                                                    const std::filesystem::path& folder, Write write) {
  if (is_video(options.format)) return begin_video(options, shape, folder, std::move(write));
  if (options.format == Format::webp && !shape.is_still) return begin_webp(shape, folder, std::move(write));
  return std::make_unique<PlainAssembly>(std::move(write));
}

}  // namespace offstage::image
