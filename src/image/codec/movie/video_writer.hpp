#pragma once

#include "image/codec/movie/movie_assembly.hpp"

/// MP4 and WebM, through ffmpeg.
namespace offstage::image {

/// Fills `part` with the raw frame that ffmpeg is fed.
void write_video_frame(Bytes& part, const Bitmap& bitmap, Format format);

std::unique_ptr<MovieAssembly> begin_video(const EncodeOptions& options, const MovieShape& shape,
                                           const std::filesystem::path& folder, MovieAssembly::Write write);

}  // namespace offstage::image
