#pragma once

#include "animation/emitter_settings.hpp"
#include "scene/load/picture_file.hpp"
#include "spec/field_table.hpp"

namespace offstage::nodes {

/// The keys that describe an emitter: a plist, and settings that replace its own.
struct EmitterKeys {
  std::string file;
  scene::PictureFile image;
  animation::EmitterSettings settings;
  Vec2 unused_position;

  /// Takes what the node `value` leaves out from the file, and tells of settings that can never show anything.
  void finish(spec::Reader& reader, const spec::Value& value, bool needs_picture);

  static const spec::FieldTable<EmitterKeys>& table();
};

}  // namespace offstage::nodes
