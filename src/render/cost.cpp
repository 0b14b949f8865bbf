#include "render/cost.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "render/bounds.hpp"

namespace offstage::render {
namespace {

/// A pass takes about as long as painting its pixels this many times.
constexpr double pass_weight = 4;
/// Most of an outline's bounds is blank, and soon passed over.
constexpr double outline_weight = 0.25;
constexpr double float_pixel_bytes = 16;

struct Cost {
  double pixels = 0;
  double bytes = 0;  ///< Of the layers that are open at one time.

  /// For what is drawn afterwards, in the same memory.
  void then(const Cost& next) {
    pixels += next.pixels;
    bytes = std::max(bytes, next.bytes);
  }
  bool is_within_limits() const {
    return pixels <= static_cast<double>(limits::pixels_painted) && bytes <= static_cast<double>(limits::texture_bytes);
  }
};

double area_of(const Rect& rect) { return rect.empty() ? 0 : rect.width() * rect.height(); }

/// `rough` takes every item to lie in view, so it gives no less than `close`, and needs no bounds.
enum class Reckoning : std::uint8_t { rough, close };

class Estimator {
 public:
  Estimator(draw::PixelFormat format, Reckoning reckoning)
      : pixel_bytes_(format == draw::PixelFormat::rgba16f ? float_pixel_bytes : 4), reckoning_(reckoning) {}

  /// The items on a surface of their own. A lone layer is that surface.
  Cost flattened(const draw::Items& items, const Rect& area) const {
    Cost cost = drawn(items, area);
    const bool is_lone_layer = items.size() == 1 && std::holds_alternative<draw::Layer>(items.front().what);
    const double own = area_of(area) * pixel_bytes_;
    cost.bytes = is_lone_layer ? std::max(cost.bytes, own) : cost.bytes + own;
    return cost;
  }

 private:
  template <class Drawn>
  Rect reached(const Drawn& drawn, const Rect& clip) const {
    return reckoning_ == Reckoning::rough ? clip : intersection(bounds_of(drawn, {}), clip);
  }

  Cost drawn(const draw::Items& items, const Rect& clip) const {
    Cost cost;
    for (const draw::Item& item : items) cost.then(drawn(item, clip));
    return cost;
  }

  Cost drawn(const draw::Item& item, const Rect& clip) const {
    const Rect area = reached(item, clip);
    const double pixels = area_of(area);
    if (pixels == 0 || (item.tint.alpha <= 0 && !std::holds_alternative<draw::Clip>(item.what))) return {};
    const double scale = std::abs(item.transform.determinant());
    return std::visit(
        Overloaded{
            [&](const draw::Outline&) { return Cost{pixels * outline_weight}; },
            [&](const draw::Letters&) { return Cost{pixels * outline_weight}; },
            [&](const draw::Mesh& mesh) { return Cost{mesh_pixels(mesh, item.transform, area)}; },
            [&](const draw::Backdrop& backdrop) { return Cost{pixels * weight_of(backdrop.passes)}; },
            [&](const draw::Layer& layer) { return layered(layer, area); },
            [&](const draw::Mean& mean) { return averaged(mean, area); },
            [&](const draw::Clip& cut) {
              Cost cost = drawn(cut.items, area);
              if (item.transform.keeps_axes() && cut.shape.radii == Vec2{}) return cost;
              // What lies behind is saved, to be put back outside the shape.
              return Cost{cost.pixels + pixels, cost.bytes + pixels * pixel_bytes_};
            },
            [&](const auto& shaped) { return Cost{std::min(pixels, area_of(shaped.shape.rect) * scale)}; },
        },
        item.what);
  }

  static double weight_of(const std::vector<draw::Pass>& passes) {
    return 1 + pass_weight * static_cast<double>(passes.size());
  }

  Cost layered(const draw::Layer& layer, const Rect& area) const {
    Cost cost = flattened(layer.items, area);
    cost.pixels += area_of(area) * weight_of(layer.passes);
    if (!layer.mask) return cost;
    const Cost mask = flattened(*layer.mask, area);
    cost.then({mask.pixels + area_of(area), mask.bytes + area_of(area) * pixel_bytes_});
    return cost;
  }

  Cost averaged(const draw::Mean& mean, const Rect& area) const {
    Cost cost;
    for (const draw::Items& sample : mean.samples) {
      const Rect marked = reached(sample, area);
      cost.then(flattened(sample, marked));
      cost.pixels += area_of(marked);
    }
    return {cost.pixels + area_of(area), cost.bytes + area_of(area) * float_pixel_bytes};
  }

  double mesh_pixels(const draw::Mesh& mesh, const Affine& to_frame, const Rect& clip) const {
    const double scale = std::abs(to_frame.determinant());
    double pixels = 0;
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
      const auto corner = [&](std::size_t which) { return mesh.vertices.at(mesh.indices[i + which]).position; };
      const Vec2 a = corner(0);
      const Vec2 b = corner(1);
      const Vec2 c = corner(2);
      const Rect seen = reckoning_ == Reckoning::rough
                            ? clip
                            : intersection(to_frame.bounds(Rect::of(a, {}).including(b).including(c)), clip);
      pixels += std::min(area_of(seen), std::abs(cross(b - a, c - a)) / 2 * scale);
    }
    return pixels;
  }

  double pixel_bytes_;
  Reckoning reckoning_;
};

Cost cost_of(const draw::DisplayList& list, draw::PixelFormat format, Reckoning reckoning) {
  return Estimator(format, reckoning).flattened(list.items, PixelRect::of(list.size).rect());
}

}  // namespace

double pixels_painted(const draw::DisplayList& list) { return cost_of(list, {}, Reckoning::close).pixels; }

void check_cost(const draw::DisplayList& list, draw::PixelFormat format, double texture_bytes) {
  Cost cost;
  for (const Reckoning reckoning : {Reckoning::rough, Reckoning::close}) {
    cost = cost_of(list, format, reckoning);
    cost.bytes += texture_bytes;
    if (cost.is_within_limits()) return;
  }
  if (cost.bytes > static_cast<double>(limits::texture_bytes)) {
    throw bad_input("textures and nested layers need {:.0f} bytes at once, over the limit of {}", cost.bytes,
                    limits::texture_bytes);
  }
  throw bad_input(
      "with all that overlaps, and its layers and passes, the picture paints {:.0f} pixels, over the limit of {}",
      cost.pixels, limits::pixels_painted);
}

}  // namespace offstage::render
