#pragma once

#include <string>

#include "scene/definitions.hpp"
#include "scene/scene.hpp"

namespace offstage::scene {

/// The top of a scene's file: the scene, and the keys that matter only while it is loaded.
struct SceneFile {
  Scene scene;
  int version = Scene::format_version;
  std::string schema;
  CheckedDefinitions defs;

  static const spec::Table<SceneFile>& table();
};

}  // namespace offstage::scene
