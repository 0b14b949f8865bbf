#pragma once

#include <optional>
#include <string_view>

#include "assets/atlas.hpp"
#include "spec/reader.hpp"

namespace offstage::assets {

/// Of repeated keys the last counts, as in the engine. A null is as good as absent.
const spec::Value* last_member(const spec::Value& object, std::string_view key);
std::optional<bool> loose_truth(const spec::Value& value);

/// What the rest of a file says about how its frames are written.
struct EntryDialect {
  int plist_format = 0;
  bool is_aseprite = false;
};

/// One frame of a plist or of JSON, without its name. Nothing if it fails.
std::optional<AtlasFrame> read_frame_entry(spec::Reader& reader, const spec::Value& entry, const EntryDialect& dialect);

}  // namespace offstage::assets
