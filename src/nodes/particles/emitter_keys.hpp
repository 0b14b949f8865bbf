#pragma once

#include "animation/emitter_settings.hpp"
#include "assets/atlas.hpp"
#include "nodes/atlas_keys.hpp"
#include "scene/load/picture_file.hpp"
#include "spec/field_table.hpp"

namespace offstage::nodes {

/// The keys that describe an emitter: a plist, and settings that replace its own.
struct EmitterKeys {
  std::string file;
  scene::PictureFile image;
  AtlasName atlas;
  std::optional<std::string> frame;
  animation::EmitterSettings settings;
  Vec2 unused_position;

  scene::Flipbook flipbook;
  assets::LoadedAtlas loaded_atlas;

  /// Takes what the node `value` leaves out from the file, and tells of settings that can never show anything.
  void finish(spec::Reader& reader, const spec::Value& value, bool needs_picture);

  /// What every particle shows at one instant.
  scene::PictureFile picture(const Instant& when) const;

  static const spec::FieldTable<EmitterKeys>& table();

 private:
  void read_atlas(spec::Reader& reader, const spec::Value& value);
};

}  // namespace offstage::nodes
