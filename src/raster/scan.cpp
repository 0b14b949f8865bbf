#include "raster/scan.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "raster/row.hpp"

// A row's edges fall into clusters, between which the winding is the same from the row's top to its bottom. A cluster
// is cut into strips in which no edge starts, ends or crosses another, and the edges that bound the shape there add
// their exact areas. Cairo is up to 14 levels off along a straight edge, and a sum of signed areas is wrong where
// outlines overlap.
namespace offstage::raster {
namespace {

/// A crossing is resolved to this many strips in a row, and so is a cluster with more corners than that.
constexpr std::size_t finest_strips = 16;
/// Edges nearer than this, in pixels, touch.
constexpr double touching = 1e-7;

struct Edge {
  Vec2 top;
  Vec2 bottom;
  double slope = 0;
  int winding = 0;  ///< 0 if it is level: it then only joins clusters.
  double left = 0;  ///< Of its part in the current row.
  double right = 0;

  double x_at(double y) const { return std::clamp(top.x + (y - top.y) * slope, left, right); }

  void enter_row(double y) {
    const double upper = y <= top.y ? top.x : top.x + (y - top.y) * slope;
    const double lower = y + 1 >= bottom.y ? bottom.x : top.x + (y + 1 - top.y) * slope;
    left = std::min(upper, lower);
    right = std::max(upper, lower);
  }
};

/// Those that meet rows 0 to `height`, from the top down.
std::vector<Edge> edges_of(const Polygons& polygons, int height) {
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    Vec2 from = polygons[i].back();
    for (const Vec2 to : polygons[i]) {
      Edge edge = from.y < to.y ? Edge{from, to, 0, 1} : Edge{to, from, 0, from.y > to.y ? -1 : 0};
      if (edge.winding != 0)
        edge.slope = (to.x - from.x) / std::copysign(std::max(std::abs(to.y - from.y), 1e-100), to.y - from.y);
      if (edge.bottom.y > 0 && edge.top.y < height) edges.push_back(edge);
      from = to;
    }
  }
  double rows = 0;
  for (const Edge& edge : edges) rows += std::min<double>(edge.bottom.y, height) - std::max(edge.top.y, 0.0);
  if (rows > limits::edge_rows) {
    throw bad_input("the shape's edges cross {:.0f} rows of pixels in all, over the limit of {}", rows,
                    limits::edge_rows);
  }
  std::ranges::sort(edges, {}, [](const Edge& edge) { return edge.top.y; });
  return edges;
}

class Scanner {
 public:
  Scanner(FillRule rule, double left, double right)
      : inside_bits_(rule == FillRule::evenodd ? 1 : ~0), row_(left, right) {}

  /// `edges` are all that meet row `y`.
  void scan_row(std::span<Edge*> edges, double y, std::span<std::uint8_t> pixels) {
    for (Edge* edge : edges) edge->enter_row(y);
    std::ranges::sort(edges, {}, &Edge::left);
    winding_ = 0;
    while (!edges.empty()) {
      double right = edges[0]->right;
      std::size_t count = 1;
      for (; count < edges.size() && edges[count]->left <= right + touching; ++count) {
        right = std::max(right, edges[count]->right);
      }
      add_cluster(edges.first(count), y);
      row_.mark(edges[0]->left, right);
      edges = edges.subspan(count);
    }
    row_.write(pixels);
  }

 private:
  /// An edge's way through a strip.
  struct Passage {
    double upper;
    double lower;
    int winding;
  };

  /// 1 on entering the shape, -1 on leaving it.
  int change(int winding, int step) const {
    return static_cast<int>(((winding + step) & inside_bits_) != 0) - static_cast<int>((winding & inside_bits_) != 0);
  }

  void add_cluster(std::span<Edge* const> edges, double y) {
    if (edges.size() == 1 && edges[0]->top.y <= y && edges[0]->bottom.y >= y + 1) {
      const Edge& edge = *edges[0];
      row_.add(edge.left, edge.right, change(winding_, edge.winding));
      winding_ += edge.winding;
      return;
    }
    if (find_cuts(edges, y)) {
      for (std::size_t i = 1; i < cuts_.size(); ++i) add_strip(edges, cuts_[i - 1], cuts_[i]);
    } else {
      add_finely(edges, y, y + 1);
    }
    for (const Edge* edge : edges) {
      if (edge->top.y <= y) winding_ += edge->winding;
    }
  }

  /// The heights of the row's sides and of the corners in it, unless there are too many.
  bool find_cuts(std::span<Edge* const> edges, double y) {
    cuts_ = {y, y + 1};
    for (const Edge* edge : edges) {
      for (const double end : {edge->top.y, edge->bottom.y}) {
        if (end <= y || end >= y + 1) continue;
        if (const auto place = std::ranges::lower_bound(cuts_, end); *place != end) cuts_.insert(place, end);
      }
      if (cuts_.size() > finest_strips + 1) return false;
    }
    return true;
  }

  void add_strip(std::span<Edge* const> edges, double top, double bottom) {
    find_passages(edges, top, bottom);
    const auto cross = [](const Passage& a, const Passage& b) {
      return a.upper > b.upper + touching || a.lower > b.lower + touching;
    };
    if ((bottom - top) * finest_strips > 1 && std::ranges::adjacent_find(passages_, cross) != passages_.end()) {
      add_finely(edges, top, bottom);
    } else {
      add_passages(bottom - top);
    }
  }

  void add_finely(std::span<Edge* const> edges, double top, double bottom) {
    const int strips = static_cast<int>(std::ceil((bottom - top) * finest_strips));
    const double height = (bottom - top) / strips;
    for (int i = 0; i < strips; ++i) {
      find_passages(edges, top + i * height, top + (i + 1) * height);
      add_passages(height);
    }
  }

  /// The edges that cross the middle of a strip, from left to right.
  void find_passages(std::span<Edge* const> edges, double top, double bottom) {
    const double middle = (top + bottom) / 2;
    passages_.clear();
    for (const Edge* edge : edges) {
      if (edge->top.y > middle || edge->bottom.y <= middle) continue;
      passages_.push_back({edge->x_at(top), edge->x_at(bottom), edge->winding});
    }
    std::ranges::sort(passages_, {}, [](const Passage& passage) { return passage.upper + passage.lower; });
  }

  void add_passages(double height) {
    int winding = winding_;
    for (const Passage& passage : passages_) {
      if (const int sign = change(winding, passage.winding); sign != 0)
        row_.add(passage.upper, passage.lower, sign * height);
      winding += passage.winding;
    }
  }

  int inside_bits_;  ///< A winding with any of these is inside.
  Row row_;
  int winding_ = 0;  ///< To the left of the current cluster.
  std::vector<double> cuts_;
  std::vector<Passage> passages_;
};

}  // namespace

void scan(const Polygons& polygons, FillRule rule, PixelSize size, std::uint8_t* mask, std::size_t stride) {
  std::vector<Edge> edges = edges_of(polygons, size.height);
  if (edges.empty()) return;
  Rect extent = Rect::of(edges[0].top, {});
  for (const Edge& edge : edges) extent = extent.including(edge.top).including(edge.bottom);
  Scanner scanner(rule, extent.left, extent.right);
  std::vector<Edge*> active;
  auto next = edges.begin();
  for (int y = 0; y < size.height; ++y) {
    for (; next != edges.end() && next->top.y < y + 1; ++next) active.push_back(&*next);
    std::erase_if(active, [y](const Edge* edge) { return edge->bottom.y <= y; });
    scanner.scan_row(active, y, {mask + static_cast<std::size_t>(y) * stride, static_cast<std::size_t>(size.width)});
  }
}

}  // namespace offstage::raster
