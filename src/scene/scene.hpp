#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "assets/library.hpp"
#include "draw/shader_code.hpp"
#include "scene/coordinates.hpp"
#include "scene/node.hpp"
#include "scene/test_settings.hpp"
#include "scene/texture.hpp"
#include "scene/view.hpp"

namespace offstage::scene {

/// A loaded scene. Everything in it is resolved and checked, and it never changes, so threads share it.
struct Scene {
  static constexpr int format_version = 1;

  std::string name;  ///< What messages call it.
  PixelSize size;
  Animated<Color> background;
  Coordinates coordinates = Coordinates::image;
  double fps = 60;
  double duration = 0;
  std::int64_t seed = 0;
  std::vector<Node> nodes;
  Passes passes;
  Textures textures;
  TestSettings test;

  Digest digest;                    ///< Of all that it was loaded from: equal digests mean the same pictures.
  std::vector<assets::File> files;  ///< Every file that it names.
  std::vector<image::SharedPicture> pictures;  ///< Of those files.
  draw::ShaderCodes shaders;  ///< Every one, shown or not. Only a renderer can tell whether they compile.
  std::vector<Diagnostic> warnings;

  std::int64_t frame_count() const;
  Instant instant(std::int64_t frame) const;

  static const spec::FieldTable<Scene>& table();
};

Digest digest_of(const Scene& scene, const View& view);

}  // namespace offstage::scene
