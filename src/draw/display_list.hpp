#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "draw/paint.hpp"
#include "draw/pass.hpp"
#include "draw/source.hpp"
#include "geometry/affine.hpp"
#include "geometry/glyph_run.hpp"
#include "geometry/path.hpp"

// One frame as plain data: all that a renderer is told.
// "Frame space" is output pixels from the top-left, y down. Every item, however deep, carries its own way there.
namespace offstage::draw {

class Mosaic;
struct Item;
using Items = std::vector<Item>;

/// A filled box, round box or ellipse, antialiased.
struct Box {
  RoundRect shape;
  Paint paint;
};

/// A filled or stroked path, antialiased.
struct Outline {
  std::shared_ptr<const Path> path;
  std::variant<FillRule, Pen> style;
  Paint paint;
};

/// Filled or stroked glyphs, antialiased.
struct Glyphs {
  std::shared_ptr<const GlyphRun> run;
  Paint paint;
  std::optional<GlyphStroke> stroke{};
};

/// A picture on a rectangle. Its straight edges are antialiased only if the transform does not keep the axes;
/// otherwise it covers whole pixels by their centres. Round corners are always antialiased.
struct Sprite {
  /// Margins that keep their size while the middle stretches.
  struct Slice {
    Rect source;  ///< The middle, in uv.
    Rect target;  ///< The middle, in the item's space.
  };

  Source source;
  RoundRect shape;
  Rect window{0, 0, 1, 1};  ///< The uv at the shape's edges, before the source's own map. Flips are in the transform.
  std::optional<Slice> slice;
};

/// A mosaic, shown as a sprite of all its tiles would be.
struct Tiles {
  std::shared_ptr<const Mosaic> mosaic;
  RoundRect shape;  ///< On whole numbers, round every tile.
  Filter filter = Filter::nearest;
};

/// Triangles, which cover whole pixels by their centres. Colours are mixed premultiplied, and multiply the source.
struct Mesh {
  struct Vertex {
    Vec2 position;
    Vec2 uv;
    Color color = Color::white();
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  std::optional<Source> source;
};

/// Items cut to a shape, antialiased. They are not flattened: each still blends with what lies behind. The owner's
/// tint and blend are not used.
struct Clip {
  RoundRect shape;
  Items items;
};

/// Items flattened on transparency, then passed through `passes`, then masked. The owner's tint and blend apply once.
struct Layer {
  Items items;
  std::optional<Rect> box;  ///< What passes take for the box; without it, the items' bounds in the owner's space.
  std::vector<Pass> passes;
  std::optional<Items> mask;  ///< Flattened; its alpha multiplies the layer.
};

/// Inside `shape`, replaces what the nearest layer holds so far with the result of `passes`, as far as the owner's
/// tint is opaque. The passes read beyond the shape; a clamped blur repeats the edge of that layer, not of the shape.
struct Backdrop {
  RoundRect shape;
  std::vector<Pass> passes;
};

/// The mean of samples that are each flattened on transparency. The owner's tint and blend apply once.
struct Mean {
  std::vector<Items> samples;
};

/// The place of a node in its scene's list of nodes.
enum class NodeIndex : std::uint32_t { none = UINT32_MAX };

struct Item {
  std::variant<Box, Outline, Glyphs, Sprite, Mesh, Clip, Layer, Backdrop, Mean, Tiles> what;
  Affine transform;             ///< From the item's space to frame space. It may be singular, or huge.
  Color tint = Color::white();  ///< Multiplies the item. Its alpha is the opacity.
  Blend blend;
  NodeIndex node = NodeIndex::none;
};

struct DisplayList {
  PixelSize size;
  Color background;
  Items items;  ///< From back to front.
};

}  // namespace offstage::draw
