#include "image/compare/regions.hpp"

#include <algorithm>
#include <tuple>

namespace offstage::image {
namespace {

int pixels_between(const PixelRect& a, const PixelRect& b) {
  return std::max({a.x - b.right(), b.x - a.right(), a.y - b.bottom(), b.y - a.bottom()});
}

}  // namespace

RegionFinder::RegionFinder(PixelRect area, int cell_side)
    : area_(area),
      cell_side_(cell_side),
      grid_{(area.width + cell_side - 1) / cell_side, (area.height + cell_side - 1) / cell_side},
      cells_(static_cast<std::size_t>(grid_.area())) {}

void RegionFinder::add(int y, int left, int right) {
  while (left < right) {
    const int end = std::min(right, left + first_cell_side - (left - area_.x) % first_cell_side);
    add_to_cell({left, y, end - left, 1});
    left = end;
  }
}

void RegionFinder::add_to_cell(const PixelRect& rect) {
  PixelRect& cell = cells_[(rect.y - area_.y) / cell_side_ * grid_.width + (rect.x - area_.x) / cell_side_];
  cell = hull(cell, rect);
}

std::vector<PixelRect> RegionFinder::groups() const {
  std::vector<PixelRect> found;
  std::vector<bool> is_taken(cells_.size());
  std::vector<int> waiting;
  const auto take_neighbours = [&](int cell) {
    const int row = cell / grid_.width;
    const int column = cell % grid_.width;
    for (int y = std::max(row - 1, 0); y < std::min(row + 2, grid_.height); ++y) {
      for (int x = std::max(column - 1, 0); x < std::min(column + 2, grid_.width); ++x) {
        const int other = y * grid_.width + x;
        if (is_taken[other] || cells_[other].empty() || pixels_between(cells_[cell], cells_[other]) >= cell_side_)
          continue;
        is_taken[other] = true;
        waiting.push_back(other);
      }
    }
  };
  for (int first = 0; first < std::ssize(cells_); ++first) {
    if (is_taken[first] || cells_[first].empty()) continue;
    is_taken[first] = true;
    PixelRect group;
    for (waiting.push_back(first); !waiting.empty();) {
      const int cell = waiting.back();
      waiting.pop_back();
      group = hull(group, cells_[cell]);
      take_neighbours(cell);
    }
    found.push_back(group);
  }
  return found;
}

RegionFinder RegionFinder::coarser() const {
  RegionFinder finder(area_, 2 * cell_side_);
  for (const PixelRect& cell : cells_) {
    if (!cell.empty()) finder.add_to_cell(cell);
  }
  return finder;
}

std::vector<PixelRect> RegionFinder::regions() const {
  std::vector<PixelRect> found = groups();
  if (found.size() > max_regions) return coarser().regions();
  std::ranges::stable_sort(found, {}, [](const PixelRect& rect) { return std::tuple(rect.y, rect.x); });
  return found;
}

}  // namespace offstage::image
