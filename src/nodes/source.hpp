#pragma once

#include <array>
#include <optional>

#include "draw/source.hpp"
#include "scene/painter.hpp"
#include "scene/picture_file.hpp"
#include "scene/texture.hpp"
#include "scene/uv.hpp"

namespace offstage::nodes {

/// The keys that say which pixels a sprite or a mesh shows.
struct Source {
  scene::PictureFile image;
  std::optional<scene::TextureName> texture;
  std::optional<Animated<std::array<double, 4>>> crop;
  draw::Filter filter = draw::Filter::linear;
  std::optional<scene::Uv> uv;

  /// What is shown at one instant.
  struct Shown {
    draw::Source source;
    Rect window;  ///< The crop in the source's uv: less than all of it if the crop cuts through pixels.
  };

  /// Whether the node `value` names any pixels, rightly or not.
  static bool is_named(const spec::Value& value);
  void finish(spec::Reader& reader, const spec::Value& value) const;

  bool exists() const { return !whole().empty(); }
  /// Its size in its own pixels, which for a texture are those before any scale.
  PixelSize whole() const;
  /// The crop, or the whole, in the source's own pixels.
  Rect part(const Instant& when) const;
  /// `box` is the size that it is stretched to. Nothing if the crop is empty.
  std::optional<Shown> at(const scene::Painter& painter, Vec2 box) const;

  static const spec::Table<Source>& table();
};

}  // namespace offstage::nodes

template <>
inline constexpr auto offstage::spec::names_of<offstage::draw::Filter> = names("linear", "nearest");
