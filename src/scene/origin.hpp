#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "assets/atlas.hpp"
#include "base/system/system_library.hpp"
#include "draw/display_list.hpp"
#include "spec/value.hpp"

namespace offstage::scene {

class Content;

/// What a scene, a render texture or a node was made from.
struct Origin {
  std::string under;  ///< The key of its owner that holds it: `nodes`, `children`, `mask`, `textures`.
  std::string id;     ///< Or a texture's name.
  draw::NodeIndex index = draw::NodeIndex::none;
  std::shared_ptr<const Content> content;

  spec::Offset offset = 0;
  int line = 0;
  std::string included_file;           ///< The one that the line is in, unless that is the scene's own.
  std::string item;                    ///< What tells it from the other copies that `each` made, if that made it.
  std::vector<std::string> variables;  ///< The names that its keys read.

  /// An object, after variables and `use`, without the keys that hold what is in `inner`.
  spec::Value keys = spec::Value::object();
  std::vector<assets::File> files;
  std::vector<assets::File> fonts;    ///< Those that its text is set in.
  assets::LoadedAtlas atlas;          ///< Its files are not among `files`.
  std::vector<std::string> textures;  ///< Those that it shows.
  SystemLibraries libraries;

  std::vector<Origin> inner;  ///< In file order.
};

}  // namespace offstage::scene
