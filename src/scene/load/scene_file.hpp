#pragma once

#include <string>
#include <vector>

#include "scene/load/definitions.hpp"
#include "scene/scene.hpp"

namespace offstage::scene {

/// The top of a scene's file: the scene, and the keys that matter only while it is loaded.
struct SceneFile {
  Scene scene;
  int version = Scene::format_version;
  std::string schema;
  CheckedDefinitions defs;
  std::vector<std::string> fonts;  ///< The loader's FontBook reads them before the nodes.

  static const spec::FieldTable<SceneFile>& table();
};

}  // namespace offstage::scene
