#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "draw/source.hpp"
#include "geometry/color.hpp"

// Lengths and directions here are in the space of the item that owns the pass, where y is down.
namespace offstage::draw {

/// A Gaussian.
struct Blur {
  /// `transparent` spreads past the box. `clamp` repeats the box's edge pixels outwards, and stays inside the box.
  enum class Edge : std::uint8_t { transparent, clamp };

  Vec2 sigma;
  Edge edge = Edge::transparent;
};

/// Fills the box by looking its content up elsewhere in the box: at `uv`, displaced by `map` and `wave`, then wrapped.
struct Lookup {
  /// Displaces along `axis` by amplitude × sin(2π × (distance / length + phase)), where distance is the pixel's own
  /// from the box's top-left along the other axis.
  struct Wave {
    enum class Axis : std::uint8_t { x, y };

    double amplitude = 0;
    double length = 1;
    double phase = 0;  ///< From 0 to 1.
    Axis axis = Axis::x;
  };

  UvMap uv;
  std::shared_ptr<const image::Picture> map;  ///< Stretched over the box. Displaces by (red, green) − 0.5, × amount.
  Vec2 amount;
  std::optional<Wave> wave;
};

/// The content's alpha, spread, moved, blurred and coloured, behind the content. An inner one is cast by all that is
/// not content, and lies on the content.
struct Shadow {
  Vec2 offset;
  double sigma = 0;
  Color color;
  double spread = 0;
  bool inner = false;
};

/// CSS's `perspective(distance) rotateX() rotateY()`, in degrees, about the box's centre.
struct Perspective {
  double rotate_x = 0;
  double rotate_y = 0;
  double distance = 1000;
};

/// SVG's feColorMatrix: four rows of five, on straight colour, with the result clamped.
struct ColorMatrix {
  std::array<double, 20> rows{};
};

struct ShaderCode;

/// A user's GLSL, run on each pixel of the box and `reach` round it.
struct Shader {
  struct Uniform {
    std::string name;
    std::vector<double> numbers;  ///< Every component of every element. A matrix's go column by column.
  };
  struct Input {
    std::string name;
    Source source;  ///< All of a picture or texture.
    Wrap wrap = Wrap::clamp;
    bool has_mipmaps = false;
  };

  std::shared_ptr<const ShaderCode> code;
  std::vector<Uniform> uniforms;  ///< Without those that tell sizes, which only the renderer knows.
  std::vector<Input> inputs;
  double reach = 0;
  bool fills_buffer = false;  ///< It is a pass of a buffer, which takes its result as it is.
};

using Pass = std::variant<Blur, Lookup, Shadow, ColorMatrix, Shader, Perspective>;

}  // namespace offstage::draw
