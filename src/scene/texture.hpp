#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "draw/texture.hpp"
#include "scene/load/picture_file.hpp"
#include "scene/node.hpp"
#include "scene/pixel_size.hpp"

namespace offstage::scene {

struct SetPixel {
  Animated<std::array<int, 2>> at;
  Animated<Color> color;
  std::optional<Animated<int>> frame;

  static const spec::FieldTable<SetPixel>& table();
};

/// A named picture that nodes are drawn into, and that sprites show.
struct Texture {
  std::string name;
  PixelSize size;
  draw::PixelFormat format = draw::PixelFormat::rgba8888;
  Animated<bool> dither = false;
  std::optional<bool> fixed;
  Animated<Color> background;
  PictureFile image;
  std::vector<Node> nodes;
  Passes passes;
  Animated<bool> persist = false;
  std::vector<double> clear;
  std::optional<double> freeze;
  std::vector<SetPixel> pixels;

  bool is_buffer = false;  ///< It holds floats, and one of its passes is a shader.
  /// The textures that both read it and are read by it, at any remove, with itself. Empty if there is no other.
  std::vector<std::size_t> ring;

  void finish(spec::Reader& reader, const spec::Value& value);
  bool may_persist() const { return !persist.is_constant() || persist.initial(); }

  static const spec::FieldTable<Texture>& table();
};

/// The scene's `textures`, in file order.
struct Textures : std::vector<Texture> {};

/// A key that names a texture.
struct TextureName {
  std::size_t index = 0;  ///< Among the scene's textures.
  PixelSize size;         ///< Before any scale. Empty if the name, or the texture's size, failed.
};

}  // namespace offstage::scene

template <>
inline constexpr auto offstage::spec::names_of<offstage::draw::PixelFormat> =
    names("rgba8888", "rgba4444", "rgb5a1", "rgb565", "rgba16f", "rgba32f");

template <>
struct offstage::spec::Codec<offstage::scene::Textures> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::Textures& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
struct offstage::spec::Codec<offstage::scene::TextureName> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::TextureName& result);
  static Form form(Schema& schema, const Range& range);
};
