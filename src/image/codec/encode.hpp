#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "base/system/thread_pool.hpp"
#include "geometry/color.hpp"
#include "image/bitmap.hpp"
#include "image/codec/movie_frame.hpp"

namespace offstage::image {

/// `rgba` is bare rows from the top, always of four bytes a pixel.
enum class Format : std::uint8_t { png, jpeg, bmp, tga, webp, apng, gif, rgba, avif, mp4, webm };
enum class Compression : std::uint8_t { fast, small };
/// Whether a JPEG or an AVIF has a colour for each pixel, 4:4:4, or for each four, 4:2:0.
enum class Chroma : std::uint8_t { full, quarter };

struct EncodeOptions {
  Format format = Format::png;
  int quality = 90;
  std::optional<Color> matte;  ///< What lies under the picture. A JPEG or an MP4 has white under that.
  Compression compression = Compression::fast;
  ThreadPool* pool = nullptr;  ///< Shares the work on one picture, which changes no byte.
  std::optional<Chroma> chroma{};
  bool is_known_opaque = false;  ///< It spares a look at every pixel.
  bool is_lossless = false;      ///< For a WebP or an AVIF.

  /// For an AVIF too. Small coloured text smears without full chroma.
  Chroma jpeg_chroma() const { return chroma.value_or(quality >= 90 ? Chroma::full : Chroma::quarter); }
};

constexpr bool is_video(Format format) { return format == Format::mp4 || format == Format::webm; }
/// Such a file holds all frames unless some are chosen.
constexpr bool is_animated(Format format) {
  return format == Format::apng || format == Format::gif || is_video(format);
}
/// A WebP is animated only if it is given several frames.
constexpr bool can_be_animated(Format format) { return is_animated(format) || format == Format::webp; }

/// Players slow down a frame that asks for fewer seconds than this.
constexpr double shortest_frame_time(Format format) {
  if (format == Format::gif) return shortest_gif_delay / 100.0;
  return format == Format::webp ? 0.011 : 0;
}

/// A size or a frame time that the format cannot hold is bad input.
void check_encodable(Format format, PixelSize size, const FrameSlot& slot = {});

/// Then every picture is written opaque.
bool has_opaque_matte(const EncodeOptions& options);

/// A copy of the bitmap as an animated format needs it.
MovieFrame movie_frame(const Bitmap& bitmap, const EncodeOptions& options);

/// Turns bitmaps into files' bytes, keeping its buffers from one to the next. For one thread at a time.
/// An opaque picture is written without alpha.
class Encoder {
 public:
  Encoder();
  Encoder(Encoder&&) noexcept;
  Encoder& operator=(Encoder&&) noexcept;
  ~Encoder();

  /// An animated format shows it for `seconds`. The result is valid until the next call.
  ByteView encode(const Bitmap& bitmap, const EncodeOptions& options, double seconds = 1);

  /// A frame's part of an animated file, for a MovieAssembly. The parts of an APNG or a GIF, in order, are the file.
  /// The result is valid until the next call.
  ByteView encode_frame(const FrameInMovie& movie, const EncodeOptions& options);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace offstage::image
