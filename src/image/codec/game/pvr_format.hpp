#pragma once

#include <array>
#include <cstdint>

#include "base/bytes.hpp"
#include "image/bitmap.hpp"

namespace offstage::image {

/// How a PVR file stores its pixels. A format that is not supported is bad input.
struct PvrFormat {
  enum class Coding : std::uint8_t { plain, pvrtc2, pvrtc4, etc1 };

  static PvrFormat of_version_2(std::uint32_t code);
  static PvrFormat of_version_3(ByteView eight_bytes, std::uint32_t channel_type);

  std::size_t bytes(PixelSize size) const;
  /// `data` holds at least bytes(size).
  StraightBitmap decode(ByteView data, PixelSize size) const;

  Coding coding = Coding::plain;
  std::array<char, 4> letters{};  ///< The channels. Those of PVRTC tell whether its alpha counts.
  std::array<int, 4> bits{};      ///< Of each plain channel.
};

}  // namespace offstage::image
