#include "render/soft_cover.hpp"
#include "image/avx2.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include "render/pixels.hpp"
#include "render/soft_planes.hpp"

namespace offstage::render {
namespace {

/// No edge reaches a pixel whose centre is further from it than this.
constexpr double edge_fringe = 0.75;
/// A run costs about as much to start as this many pixels.
constexpr int run_charge = 32;

/// The exact share of a pixel that lies inside a straight edge, from its centre's distance and the edge's unit normal.
inline float share_inside(float distance, float normal_x, float normal_y) {
  const float wide = max(std::abs(normal_x), std::abs(normal_y));
  const float narrow = min(std::abs(normal_x), std::abs(normal_y));
  const float depth = max(0.5F * (wide + narrow) - std::abs(distance), 0);
  const float tip = min(depth, narrow);
  const float lesser = (tip * tip * (0.5F / max(narrow, 1e-6F)) + (depth - tip)) * (1 / wide);
  return distance > 0 ? 1 - lesser : lesser;
}

/// A box's edges as a few neighbouring pixels see them.
class NearEdges {
 public:
  NearEdges(const Cover& cover, int x, int y)
      : across_(narrowed(cover.edges[0].normal)),
        down_(narrowed(cover.edges[1].normal)),
        radii_(narrowed(cover.radii)) {
    for (std::size_t i = 0; i < first_.size(); ++i) {
      first_[i] = static_cast<float>(std::clamp(cover.edges[i].distance({x + 0.5, y + 0.5}), -far_edge, far_edge));
    }
  }

  void ramp(float* shares) const {
#pragma omp simd
    for (int i = 0; i < lanes; ++i) {
      shares[i] = in_unit(min(left(i), right(i)) + 0.5F) * in_unit(min(top(i), bottom(i)) + 0.5F);
    }
  }

  void round_box(float* shares) const {
#pragma omp simd
    for (int i = 0; i < lanes; ++i) {
      const auto across = [this](float distance) { return share_inside(distance, across_[0], across_[1]); };
      const auto down = [this](float distance) { return share_inside(distance, down_[0], down_[1]); };
      shares[i] = (across(left(i)) + across(right(i)) - 1) * (down(top(i)) + down(bottom(i)) - 1);
    }
    if (may_hold_corner()) round_corners(shares);
  }

 private:
  float left(int i) const { return first_[0] + static_cast<float>(i) * across_[0]; }
  float top(int i) const { return first_[1] + static_cast<float>(i) * down_[0]; }
  float right(int i) const { return first_[2] - static_cast<float>(i) * across_[0]; }
  float bottom(int i) const { return first_[3] - static_cast<float>(i) * down_[0]; }

  bool may_hold_corner() const {
    constexpr int last = lanes - 1;
    return radii_[0] > 0 && std::min({left(0), left(last), right(0), right(last)}) < radii_[0] &&
           std::min({top(0), top(last), bottom(0), bottom(last)}) < radii_[1];
  }

  void round_corners(float* shares) const {
    const float per_x = 1 / max(radii_[0], 1e-3F);
    const float per_y = 1 / max(radii_[1], 1e-3F);
#pragma omp simd
    for (int i = 0; i < lanes; ++i) {
      // Where the pixel lies on the nearest corner's ellipse, taken as a unit circle.
      const float x = (radii_[0] - min(left(i), right(i))) * per_x;
      const float y = (radii_[1] - min(top(i), bottom(i))) * per_y;
      const float reach = std::sqrt(x * x + y * y);
      const float slope_x = (left(i) < right(i) ? -x : x) * per_x;
      const float slope_y = (top(i) < bottom(i) ? -y : y) * per_y;
      const float out_x = slope_x * across_[0] + slope_y * down_[0];
      const float out_y = slope_x * across_[1] + slope_y * down_[1];
      const float steepness = max(std::sqrt(out_x * out_x + out_y * out_y), 1e-20F);
      const float run = 1 / steepness;
      // An arc holds less of a pixel than its tangent does: as much as if it lay a 24th of its curvature further in.
      const float distance = (1 - reach) * reach * run - steepness * (1.0F / 24);
      const float on_arc = share_inside(distance, out_x * run, out_y * run);
      const float on_sides = shares[i];
      shares[i] = min(x, y) > 0 ? on_arc : on_sides;
    }
  }

  Float2 across_;
  Float2 down_;
  Float2 radii_;
  Float4 first_{};  ///< The first pixel's distances from the left, top, right and bottom.
};

/// The pixels of `area`'s row `y` outside which the edges cover nothing.
std::pair<int, int> pixels_between(const std::array<HalfPlane, 4>& edges, const PixelRect& area, int y) {
  double begin = area.x;
  double end = area.right();
  for (const HalfPlane& edge : edges) {
    const double depth = edge.distance({0.5, y + 0.5}) + edge_fringe;
    if (edge.normal.x > 0) begin = std::max(begin, -depth / edge.normal.x);
    if (edge.normal.x < 0) end = std::min(end, -depth / edge.normal.x + 1);
    if (edge.normal.x == 0 && depth < 0) end = area.x;
  }
  if (begin >= end) return {area.x, area.x};
  return {static_cast<int>(std::floor(begin)), static_cast<int>(std::floor(end))};
}

}  // namespace

bool SoftCover::can_take(const Cover& cover) {
  if (!cover.rectangular && !cover.uncut) return false;
  if (cover.features == feature::mask) return cover.levels || cover.mask->has_pixels();
  return cover.features == 0 || cover.features == feature::edge_ramp || cover.features == feature::round_box;
}

void SoftCover::take(const Cover& cover, const PixelRect& area) {
  cover_ = &cover;
  area_ = area;
  last_row_was_plain_ = false;
  shares_.resize(std::max(shares_.size(), static_cast<std::size_t>(area.width) + 2 * std::size_t{lanes}));
  silhouette_ = cover.mask != nullptr ? &cover.mask->pixels(moved(area, cover.mask_shift)) : nullptr;
}

std::span<const CoveredRun> SoftCover::row(int y) {
  if (repeats_last_row(y)) return runs_;
  runs_.clear();
  if (cover_->features == 0) {
    add_even(area_.x, area_.right(), 1);
  } else if (cover_->features != feature::mask) {
    cover_by_edges(y);
  } else if (const PixelRect texels = moved({area_.x, y, area_.width, 1}, cover_->mask_shift); cover_->levels) {
    cover_by_levels(cover_->levels->bytes + std::ptrdiff_t{texels.y} * cover_->levels->size.width + texels.x);
  } else {
    cover_by_red(&silhouette_->row(texels.y)[texels.x]);
  }
  return runs_;
}

/// Between its corners, an upright box is the same in every row.
bool SoftCover::repeats_last_row(int y) {
  const auto is_clear_of = [&](std::size_t side) {
    const HalfPlane& edge = cover_->edges[side];
    const double radius = side % 2 == 0 ? cover_->radii.x : cover_->radii.y;
    return edge.normal.y == 0 || (edge.normal.x == 0 && edge.distance({0, y + 0.5}) > std::max(radius, edge_fringe));
  };
  const bool plain = cover_->features == 0 || (cover_->features == feature::round_box && is_clear_of(0) &&
                                               is_clear_of(1) && is_clear_of(2) && is_clear_of(3));
  return std::exchange(last_row_was_plain_, plain) && plain;
}

/// A box is convex, so it wholly covers what lies between two pixels that it wholly covers.
void SoftCover::cover_by_edges(int y) {
  const std::pair<int, int> reached = pixels_between(cover_->edges, area_, y);
  const int begin = reached.first;
  const int end = reached.second;
  int left = begin;
  int right = end;
  image::with_simd(simd_, [&] {
    const auto work_out = [&](int x) {
      const NearEdges edges(*cover_, x, y);
      cover_->features == feature::round_box ? edges.round_box(shares_at(x)) : edges.ramp(shares_at(x));
    };
    for (; left < end && (left == begin || *shares_at(left - 1) < 1); left += lanes) work_out(left);
    for (; right > left && (right == end || *shares_at(right) < 1); right -= lanes) work_out(right - lanes);
  });
  add_even(area_.x, begin, 0);
  if (right - left > 2 * run_charge) {
    add_uneven(begin, left);
    add_even(left, right, 1);
    add_uneven(right, end);
  } else {
    if (left < right) std::fill(shares_at(left), shares_at(right), 1.0F);
    add_uneven(begin, end);
  }
  add_even(end, area_.right(), 0);
}

/// Most of the mask of a stroke is blank, and most of a large fill's is solid.
void SoftCover::cover_by_levels(const std::uint8_t* levels) {
  int done = 0;
  const auto add_uneven_until = [&](int end) {
    image::with_simd(simd_, [shares = shares_at(area_.x + done), from = levels + done, count = end - done] {
#pragma omp simd
      for (int i = 0; i < count; ++i) shares[i] = static_cast<float>(from[i]) * (1.0F / 255);
    });
    add_uneven(area_.x + done, area_.x + end);
  };
  const auto word_at = [&](int x) {
    std::uint64_t word = 0;
    std::memcpy(&word, levels + x, sizeof word);
    return word;
  };
  constexpr int word_pixels = sizeof(std::uint64_t);
  for (int x = 0; x + word_pixels <= area_.width;) {
    const int first = x;
    const std::uint64_t word = word_at(x);
    x += word_pixels;
    if (word != 0 && ~word != 0) continue;
    while (x + word_pixels <= area_.width && word_at(x) == word) x += word_pixels;
    if (x - first < run_charge) continue;
    add_uneven_until(first);
    add_even(area_.x + first, area_.x + x, word == 0 ? 0 : 1);
    done = x;
  }
  add_uneven_until(area_.width);
}

void SoftCover::cover_by_red(const image::Rgba8* pixels) {
  float* const shares = shares_at(area_.x);
  for (int i = 0; i < area_.width; ++i) shares[i] = static_cast<float>(pixels[i].red) * (1.0F / 255);
  add_uneven(area_.x, area_.right());
}

void SoftCover::add_even(int begin, int end, float coverage) {
  const float share = cover_->bias + cover_->gain * coverage;
  if (begin >= end || share == 0) return;
  if (share != 1) std::fill(shares_at(begin), shares_at(end), share);
  runs_.push_back({begin, end - begin, share != 1 ? shares_at(begin) : nullptr});
}

void SoftCover::add_uneven(int begin, int end) {
  if (begin >= end) return;
  if (cover_->bias != 0 || cover_->gain != 1) {
    std::for_each(shares_at(begin), shares_at(end), [&](float& share) { share = cover_->bias + cover_->gain * share; });
  }
  runs_.push_back({begin, end - begin, shares_at(begin)});
}

float* SoftCover::shares_at(int x) { return shares_.data() + (x - area_.x + lanes); }

}  // namespace offstage::render
