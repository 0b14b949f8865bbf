#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry/path.hpp"

namespace offstage::nodes {

/// How much damage a code survives, rising.
enum class QrLevel : std::uint8_t { l, m, q, h };

/// The smallest QR code that holds a text.
class QrCode {
 public:
  /// Text that no code can hold is bad input, with no place.
  QrCode(const std::string& text, QrLevel level);

  int modules_a_side() const { return side_; }

  /// Round the dark modules, from (0, 0) to `size`. No edge lies between two of them, so there can be no seam.
  Path outline(Vec2 size) const;

 private:
  int side_ = 0;  ///< In modules, as the corners are.
  std::vector<std::vector<Vec2>> contours_;
};

}  // namespace offstage::nodes
