#pragma once

#include <string>

#include "scene/actions/flipbook.hpp"

namespace offstage::nodes {

/// A key that names a file, which is read once the keys that say how are known.
struct AtlasName {
  std::string text;
};

/// Shows the frame that the node `value` names in the flipbook's atlas, whose file it calls `atlas`.
void choose_frame(spec::Reader& reader, const spec::Value& value, const AtlasName& atlas, scene::Flipbook& flipbook);

}  // namespace offstage::nodes

template <>
struct offstage::spec::Codec<offstage::nodes::AtlasName> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::AtlasName& result);
  static Form form(Schema& schema, const Range& range);
};
