#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/bytes.hpp"
#include "base/digest.hpp"

namespace offstage::image {

/// What a picture's own bytes cannot say.
struct DecodeOptions {
  std::optional<bool> premultiplied{};                    ///< Overrides what the file says, or its format implies.
  std::optional<std::array<std::uint32_t, 4>> ccz_key{};  ///< Opens an encrypted CCZ file.
  std::optional<ByteView> alpha_file{};  ///< A picture of the same size, whose red is this one's alpha.

  /// Stands for the pixels that these options make of the file with this digest.
  Digest digest_with(const Digest& file) const;
};

}  // namespace offstage::image
