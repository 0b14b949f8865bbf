#pragma once

#include <cstdint>
#include <set>

namespace offstage {

/// Those whose version can change a pixel.
enum class SystemLibrary : std::uint8_t {
  harfbuzz,
  pango,
  fribidi,
  libjpeg,
  libwebp,
  libtiff,
  little_cms,
  librsvg,
  libheif,
  libavif,
  icu
};

using SystemLibraries = std::set<SystemLibrary>;

}  // namespace offstage
