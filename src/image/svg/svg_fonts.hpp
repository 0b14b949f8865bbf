#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/bytes.hpp"
#include "base/digest.hpp"

namespace offstage::image {

/// What `@font-face` says a file is, whatever the file says.
struct SvgFontName {
  std::string family;
  int weight = 0;
  bool is_italic = false;
};

/// A TrueType or OpenType file that an SVG's text may use.
struct SvgFont {
  std::shared_ptr<const Bytes> file;
  Digest digest;
  std::optional<SvgFontName> name;
};

/// While it lives, librsvg finds these fonts on this thread, and none of the machine's. The first stands in for a
/// family that is not there. With no fonts it does nothing, so the SVG must have no text.
class SvgFontScope {
 public:
  explicit SvgFontScope(std::span<const SvgFont> fonts);
  SvgFontScope(const SvgFontScope&) = delete;
  SvgFontScope& operator=(const SvgFontScope&) = delete;
  ~SvgFontScope();

 private:
  bool is_set_ = false;
};

}  // namespace offstage::image
