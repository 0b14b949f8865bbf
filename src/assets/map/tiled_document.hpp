#pragma once

#include <string>

#include "base/bytes.hpp"
#include "spec/document.hpp"

namespace offstage::assets {

/// A map, a tileset or an object template, in XML or JSON.
struct TiledDocument {
  spec::Document source;  ///< For placing remarks. Of XML, it has only the text.
  spec::Value from_xml;

  /// In the shape of Tiled's JSON. A layer's `data` is a string, and from XML so is every number.
  const spec::Value& root() const { return from_xml.is_null() ? source.root : from_xml; }
};

/// A mistake is bad input, with its line in the file called `name`.
TiledDocument parse_tiled(ByteView bytes, std::string name);

}  // namespace offstage::assets
