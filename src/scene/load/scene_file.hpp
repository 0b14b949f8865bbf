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
  std::vector<std::string> include;  ///< The Template has joined them by now.
  NamedValues variables;
  Language lang;
  CheckedDefinitions defs;
  std::vector<std::string> fonts;  ///< The SceneReader's FontBook reads them before the nodes.

  static const spec::FieldTable<SceneFile>& table();
};

}  // namespace offstage::scene
