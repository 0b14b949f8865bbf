#include "nodes/shapes/qr_code.hpp"

#include <qrcodegen/qrcodegen.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/system/shared_library.hpp"

namespace offstage::nodes {
namespace {

struct QrCodeGen {
  SharedLibrary library{"libqrcodegen.so.1", "libqrcodegen1"};
  OFFSTAGE_IMPORT(qrcodegen_encodeText);
  OFFSTAGE_IMPORT(qrcodegen_makeEci);
  OFFSTAGE_IMPORT(qrcodegen_makeBytes);
  OFFSTAGE_IMPORT(qrcodegen_encodeSegmentsAdvanced);
  OFFSTAGE_IMPORT(qrcodegen_getSize);
  OFFSTAGE_IMPORT(qrcodegen_getModule);
};

const QrCodeGen& qrcodegen() {
  static const QrCodeGen functions;
  return functions;
}

using QrBuffer = std::array<std::uint8_t, qrcodegen_BUFFER_LEN_MAX>;

bool encode_qr(const std::string& text, bool is_ascii, qrcodegen_Ecc level, QrBuffer& code) {
  QrBuffer scratch{};
  if (is_ascii) {
    return qrcodegen().qrcodegen_encodeText(text.c_str(), scratch.data(), code.data(), level, qrcodegen_VERSION_MIN,
                                            qrcodegen_VERSION_MAX, qrcodegen_Mask_AUTO, false);
  }
  QrBuffer bytes{};
  if (text.size() > bytes.size()) return false;
  // Unless the code says that it is UTF-8, scanners guess.
  constexpr int utf8_designator = 26;
  std::array<std::uint8_t, 3> designator{};
  const std::array segments{qrcodegen().qrcodegen_makeEci(utf8_designator, designator.data()),
                            qrcodegen().qrcodegen_makeBytes(as_bytes(text).data(), text.size(), bytes.data())};
  return qrcodegen().qrcodegen_encodeSegmentsAdvanced(segments.data(), segments.size(), level, qrcodegen_VERSION_MIN,
                                                      qrcodegen_VERSION_MAX, qrcodegen_Mask_AUTO, false, scratch.data(),
                                                      code.data());
}

/// Walks clockwise round dark modules, from one's top side, and marks the top sides that it passes.
std::vector<Vec2> trace_modules(const QrBuffer& code, int start_x, int start_y, std::vector<bool>& traced) {
  const int side = qrcodegen().qrcodegen_getSize(code.data());
  const auto is_dark = [&](int x, int y) { return qrcodegen().qrcodegen_getModule(code.data(), x, y); };
  std::vector<Vec2> corners;
  // The walk is along the left side of the module (x, y), as seen when heading by (dx, dy).
  int x = start_x;
  int y = start_y;
  int dx = 1;
  int dy = 0;
  do {
    const int index = y * side + x;
    if (dx == 1) traced[static_cast<std::size_t>(index)] = true;
    const Vec2 end{x + (1 + dx + dy) / 2.0, y + (1 + dy - dx) / 2.0};
    if (!is_dark(x + dx, y + dy)) {
      corners.push_back(end);
      dx = -std::exchange(dy, dx);
    } else if (is_dark(x + dx + dy, y + dy - dx)) {
      corners.push_back(end);
      x += dx + dy;
      y += dy - dx;
      dy = -std::exchange(dx, dy);
    } else {
      x += dx;
      y += dy;
    }
  } while (x != start_x || y != start_y || dx != 1);
  return corners;
}

}  // namespace

QrCode::QrCode(const std::string& text, QrLevel level) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter > 0 && letter < 0x80; });
  QrBuffer code{};
  if (!encode_qr(text, is_ascii, static_cast<qrcodegen_Ecc>(level), code)) {
    constexpr std::array capacities{2953, 2331, 1663, 1273};
    throw bad_input("{} bytes of text is over the limit of {} for a QR code at this level; shorten it{}", text.size(),
                    capacities[static_cast<std::size_t>(level)] - (is_ascii ? 0 : 1),
                    level == QrLevel::l ? "" : ", or lower the \"level\"");
  }
  side_ = qrcodegen().qrcodegen_getSize(code.data());
  const auto is_dark = [&](int x, int y) { return qrcodegen().qrcodegen_getModule(code.data(), x, y); };
  const auto modules = static_cast<std::size_t>(side_);
  std::vector<bool> traced(modules * modules);
  for (std::size_t index = 0; index < traced.size(); ++index) {
    const int x = static_cast<int>(index % modules);
    const int y = static_cast<int>(index / modules);
    if (!traced[index] && is_dark(x, y) && !is_dark(x, y - 1)) contours_.push_back(trace_modules(code, x, y, traced));
  }
}

Path QrCode::outline(Vec2 size) const {
  const auto placed = [&](Vec2 corner) { return Vec2{corner.x * size.x / side_, corner.y * size.y / side_}; };
  Path path;
  for (const std::vector<Vec2>& corners : contours_) {
    path.move_to(placed(corners.front()));
    for (const Vec2 corner : std::span(corners).subspan(1)) path.line_to(placed(corner));
    path.close();
  }
  return path;
}

}  // namespace offstage::nodes
