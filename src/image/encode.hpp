#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "geometry/color.hpp"
#include "image/bitmap.hpp"

namespace offstage::image {

enum class Format : std::uint8_t { png, jpeg, bmp, tga };
enum class Compression : std::uint8_t { fast, small };

struct EncodeOptions {
  Format format = Format::png;
  int quality = 90;
  std::optional<Color> matte;  ///< What lies under the picture. A JPEG has white under that.
  Compression compression = Compression::fast;
};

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

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace offstage::image
