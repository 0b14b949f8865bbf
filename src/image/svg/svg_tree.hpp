#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "geometry/vec2.hpp"
#include "image/codec/warnings.hpp"

namespace offstage::image {

/// Without its prefix.
std::string_view local_name(std::string_view name);

void set_attribute(pugi::xml_node element, const char* name, const std::string& value);

/// An SVG file, parsed and within the limits.
class SvgTree {
 public:
  explicit SvgTree(ByteView file);

  const pugi::xml_document& document() const { return document_; }
  pugi::xml_node root() const { return document_.document_element(); }
  /// In the order of the file.
  const std::vector<pugi::xml_node>& elements() const { return elements_; }

  /// Its `width` and `height` in pixels, or else its `viewBox`. Bad input if it has none, or an absurd one. The root
  /// is then given all three, so that it looks the same inside another SVG.
  Vec2 fix_size() const;
  /// How many elements drawing it visits, or all that it has if those are more. Past the limit, that is bad input.
  std::int64_t weight(Warnings& warnings) const;

 private:
  pugi::xml_document document_;
  std::vector<pugi::xml_node> elements_;
};

}  // namespace offstage::image
