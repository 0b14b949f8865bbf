#pragma once

#include <array>
#include <optional>
#include <vector>

#include "draw/source.hpp"
#include "nodes/atlas_keys.hpp"
#include "scene/actions/flipbook.hpp"
#include "scene/evaluate/painter.hpp"
#include "scene/load/picture_file.hpp"
#include "scene/texture.hpp"
#include "scene/uv.hpp"

namespace offstage::assets {
class FrameCache;
}

namespace offstage::scene {
class SceneReader;
}

namespace offstage::nodes {

/// The keys that say which pixels a sprite or a mesh shows.
struct SourceKeys {
  scene::PictureFile image;
  std::optional<scene::TextureName> texture;
  AtlasName atlas;
  std::optional<std::string> frame;
  std::optional<Animated<bool>> premultiplied;
  draw::PixelFormat format = draw::PixelFormat::rgba8888;
  Animated<bool> dither = false;
  std::optional<Animated<std::array<double, 4>>> crop;
  draw::Filter filter = draw::Filter::linear;
  std::optional<scene::Uv> uv;
  std::optional<Animated<Color>> color;

  scene::Flipbook flipbook;

  /// What is shown at one instant.
  struct Shown {
    draw::Source source;
    Rect window;  ///< The crop in the source's uv: less than all of it if the crop cuts through pixels.
  };

  /// Whether the node `value` names any pixels, rightly or not.
  static bool is_named(const spec::Value& value);
  void finish(spec::Reader& reader, const spec::Value& value);

  bool exists() const { return !whole({}).empty(); }
  /// Its size in its own pixels, which for a texture are those before any scale.
  PixelSize whole(const Instant& when) const;
  /// The crop, or the whole, in the source's own pixels.
  Rect part(const Instant& when) const;
  /// The margins that the atlas gives to a frame that is shown whole.
  std::optional<std::array<double, 4>> own_slice(const Instant& when) const;
  /// `box` is the size that it is stretched to. Nothing if the crop is empty.
  std::optional<Shown> at(const scene::Painter& painter, Vec2 box) const;

  static const spec::FieldTable<SourceKeys>& table();

 private:
  /// As `whole`, but an SVG's need not be whole pixels.
  Vec2 exact_size(const Instant& when) const;
  void check_keys(spec::Reader& reader, const spec::Value& value) const;
  void check_crop(spec::Reader& reader, const spec::Value& value) const;
  void read_image(scene::SceneReader& scene_reader, const spec::Value& name, bool is_premultiplied);
  void read_atlas(scene::SceneReader& scene_reader, const spec::Value& name, bool is_premultiplied);
  scene::PictureFile picture(const Instant& when) const;

  /// By `premultiplied` and then `dither`, for the values that they take.
  std::array<std::array<scene::PictureFile, 2>, 2> pictures_;
  /// By `premultiplied` and then the page. A sheet is not reduced: its frames are.
  std::array<std::vector<scene::PictureFile>, 2> sheets_;
  std::shared_ptr<assets::FrameCache> frames_;
};

}  // namespace offstage::nodes
