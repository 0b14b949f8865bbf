#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "geometry/affine.hpp"
#include "geometry/rect.hpp"

namespace offstage {

/// Contours of lines and cubic Béziers. Each contour begins with move_to.
class Path {
 public:
  /// `move` and `line` take one point, `cubic` three and `close` none.
  enum class Verb : std::uint8_t { move, line, cubic, close };

  static Path of(const RoundRect& shape);

  void move_to(Vec2 point);
  void line_to(Vec2 point);
  void cubic_to(Vec2 first_control, Vec2 second_control, Vec2 point);
  void close();
  void append(const Path& other, const Affine& transform = {});

  std::span<const Verb> verbs() const { return verbs_; }
  std::span<const Vec2> points() const { return points_; }
  bool empty() const { return verbs_.empty(); }

  /// Tight round the curves, not their control points.
  Rect bounds(const Affine& transform = {}) const;

 private:
  std::vector<Verb> verbs_;
  std::vector<Vec2> points_;
};

/// SVG path data. A mistake is bad input, and the message gives the character at which it lies.
Path parse_path(std::string_view data);

enum class FillRule : std::uint8_t { nonzero, evenodd };
enum class LineCap : std::uint8_t { butt, round, square };
enum class LineJoin : std::uint8_t { miter, round, bevel };

/// How an outline is stroked, as in SVG.
struct Pen {
  double width = 1;
  LineCap cap = LineCap::butt;
  LineJoin join = LineJoin::miter;
  std::vector<double> dash;  ///< Lengths on and off in turn; empty for a solid line.
  double dash_offset = 0;    ///< How far into them each contour starts.
  double miter_limit = 4;
  /// Only this part is drawn, as shares of the length of all the contours together.
  double trim_from = 0;
  double trim_to = 1;

  bool is_whole() const { return dash.empty() && trim_from <= 0 && trim_to >= 1; }
};

}  // namespace offstage
