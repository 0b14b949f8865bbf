#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "base/thread_pool.hpp"
#include "geometry/color.hpp"
#include "image/bitmap.hpp"
#include "image/codec/movie_frame.hpp"

namespace offstage::image {

/// `rgba` is bare rows from the top, always of four bytes a pixel.
enum class Format : std::uint8_t { png, jpeg, bmp, tga, webp, apng, gif, rgba };
enum class Compression : std::uint8_t { fast, small };
/// Whether a JPEG has a colour for each pixel, 4:4:4, or for each four, 4:2:0.
enum class Chroma : std::uint8_t { full, quarter };

struct EncodeOptions {
  Format format = Format::png;
  int quality = 90;
  std::optional<Color> matte;  ///< What lies under the picture. A JPEG has white under that.
  Compression compression = Compression::fast;
  ThreadPool* pool = nullptr;  ///< Shares the work on one picture, which changes no byte.
  std::optional<Chroma> chroma{};

  /// Small coloured text smears without full chroma.
  Chroma jpeg_chroma() const { return chroma.value_or(quality >= 90 ? Chroma::full : Chroma::quarter); }
};

constexpr bool is_animated(Format format) { return format == Format::apng || format == Format::gif; }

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

  /// The result is valid until the next call.
  ByteView encode(const Bitmap& bitmap, const EncodeOptions& options);

  /// A frame's part of an animated file: the parts of all its frames, in order, are the file. The result is valid until
  /// the next call.
  ByteView encode_frame(const FrameInMovie& movie, const EncodeOptions& options);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace offstage::image
