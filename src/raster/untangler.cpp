#include "raster/untangler.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace offstage::raster {
namespace {

constexpr int max_strips = 16;
/// A row with more edges than this is cut into a quarter as many strips.
constexpr std::size_t crowd = 1'024;

}  // namespace

std::int32_t Untangler::Edge::x_at(std::int32_t y) const {
  return EdgeList::x_along(upper, slope, std::clamp(y, upper.y, lower.y));
}

void Untangler::begin(const EdgeList& edges, Rows rows) {
  rule_ = edges.rule();
  waiting_.clear();
  active_.clear();
  const int top = rows.top * EdgeList::one;
  const int bottom = rows.bottom * EdgeList::one;
  const std::span<const EdgeList::Point> points = edges.points();
  for (const EdgeList::Chain& chain : edges.chains()) {
    if (chain.bottom <= top || chain.top >= bottom) continue;
    for (std::uint32_t i = chain.first; i < chain.last; ++i) {
      const bool falls = points[i].y < points[i + 1].y;
      const EdgeList::Point upper = points[falls ? i : i + 1];
      const EdgeList::Point lower = points[falls ? i + 1 : i];
      if (upper.y == lower.y || lower.y <= top || upper.y >= bottom) continue;
      waiting_.push_back({upper, lower, EdgeList::slope_of(upper, lower), falls ? 1 : -1, i});
    }
  }
  std::ranges::sort(waiting_, std::greater(), [](const Edge& edge) { return edge.upper.y; });
}

std::span<const Untangler::Piece> Untangler::border_in(int row) {
  const std::int32_t top = row * EdgeList::one;
  std::erase_if(active_, [&](const Edge& edge) { return edge.lower.y <= top; });
  for (; !waiting_.empty() && waiting_.back().upper.y < top + EdgeList::one; waiting_.pop_back())
    active_.push_back(waiting_.back());
  cut_row(top);
  border_.clear();
  for (std::size_t i = 1; i < cuts_.size(); ++i) add_strip(cuts_[i - 1], cuts_[i]);
  return border_;
}

/// Where edges end, or evenly if those are too many.
void Untangler::cut_row(std::int32_t top) {
  const std::int32_t bottom = top + EdgeList::one;
  cuts_.assign({top, bottom});
  for (const Edge& edge : active_) {
    if (edge.upper.y > top) cuts_.push_back(edge.upper.y);
    if (edge.lower.y < bottom) cuts_.push_back(edge.lower.y);
  }
  std::ranges::sort(cuts_);
  cuts_.erase(std::unique(cuts_.begin(), cuts_.end()), cuts_.end());
  const int strips = active_.size() > crowd ? max_strips / 4 : max_strips;
  if (std::ssize(cuts_) <= strips + 1) return;
  cuts_.clear();
  for (std::int32_t y = top; y <= bottom; y += EdgeList::one / strips) cuts_.push_back(y);
}

/// A strip in which edges cross is halved.
void Untangler::add_strip(std::int32_t top, std::int32_t bottom) {
  const std::int32_t middle = top + (bottom - top) / 2;
  crossings_.clear();
  for (const Edge& edge : active_) {
    if (edge.upper.y > middle || edge.lower.y <= middle) continue;
    crossings_.push_back({edge.x_at(top), edge.x_at(bottom), edge.winding, edge.index});
  }
  std::ranges::sort(crossings_, {},
                    [](const Crossing& each) { return std::pair(each.top_x + each.bottom_x, each.index); });
  const auto cross = [](const Crossing& left, const Crossing& right) {
    constexpr int rounding = 4;
    return left.top_x > right.top_x + rounding || left.bottom_x > right.bottom_x + rounding;
  };
  const int thinnest = EdgeList::one / (active_.size() > crowd ? max_strips / 4 : max_strips);
  if (bottom - top > thinnest && std::ranges::adjacent_find(crossings_, cross) != crossings_.end()) {
    add_strip(top, middle);
    add_strip(middle, bottom);
    return;
  }
  const int inside_bits = rule_ == FillRule::evenodd ? 1 : -1;
  int winding = 0;
  for (const Crossing& each : crossings_) {
    const bool was_inside = (winding & inside_bits) != 0;
    winding += each.winding;
    if (was_inside == ((winding & inside_bits) != 0)) continue;
    const EdgeList::Point upper{each.top_x, top};
    const EdgeList::Point lower{each.bottom_x, bottom};
    border_.push_back(was_inside ? Piece{lower, upper} : Piece{upper, lower});
  }
}

}  // namespace offstage::raster
