#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "base/bytes.hpp"
#include "image/codec/encode.hpp"

namespace offstage::image {

/// What is true of all the frames of a file.
struct MovieShape {
  PixelSize size;
  bool is_opaque = false;
  bool is_still = false;  ///< It has one frame.
  double tick = 1;        ///< The seconds between a video's frames. A frame that lasts longer is repeated.
  int plays = 0;          ///< For a WebP. 0 is for ever.
};

/// Makes a file of the parts that Encoder::encode_frame gives. What cannot be passed on at once waits on disk.
class MovieAssembly {
 public:
  using Write = std::function<void(ByteView)>;

  /// `folder` is the best place to wait in, and may be empty.
  static std::unique_ptr<MovieAssembly> begin(const EncodeOptions& options, const MovieShape& shape,
                                              const std::filesystem::path& folder, Write write);

  MovieAssembly() = default;
  MovieAssembly(const MovieAssembly&) = delete;
  MovieAssembly& operator=(const MovieAssembly&) = delete;
  virtual ~MovieAssembly() = default;

  /// In order, with how long the frame is shown.
  virtual void add(ByteView part, double seconds) = 0;
  virtual void finish() = 0;
};

}  // namespace offstage::image
