#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "render/effects/effects.hpp"
#include "render/pixels.hpp"

namespace offstage::render {

/// The content is drawn flat, as finely as its nearest corner is shown, and each pixel gathers as much as its furthest
/// corner needs.
Surface Effects::apply(const draw::Perspective& perspective, const Request& request) const {
  constexpr int max_taps = 6;
  const Rect& box = owner_.extent.box;
  const Homography to_pixels = Homography::of(request.owner.to_pixels) * projection_of(perspective, box);
  const std::optional<Homography> to_owner = to_pixels.inverse();
  const Polygon seen = part_seen(owner_.extent.after(request.before), to_pixels, request.area.rect().grown({1, 1}));
  if (!to_owner || seen.empty()) return {};

  Vec2 density;
  for (const Vec2 corner : seen.points()) {
    const Affine local = to_pixels.near(corner);
    density = {std::max(density.x, length(local.x_axis)), std::max(density.y, length(local.y_axis))};
  }
  const Vec2 wanted = seen.bounds().size() * density;
  const double max_pixels = std::max(0x1p22, 4.0 * static_cast<double>(request.area.size().area()));
  const double coarser =
      std::max({1.0, std::sqrt(wanted.x * wanted.y / max_pixels), 2 * std::max(wanted.x, wanted.y) / limits::side});
  density = density_of(Affine::scaling(density), box, {coarser, coarser});
  Affine to_flat = Affine::scaling(density) * Affine::translation(-box.origin());
  const Vec2 middle = to_flat.point(seen.bounds().center());
  to_flat.origin = to_flat.origin - Vec2{std::round(middle.x), std::round(middle.y)};
  const PixelRect flat_area = pixels_touched(to_flat.bounds(seen.bounds()).grown({2, 2}), all_pixels);
  if (flat_area.empty() || !PixelMap::of(to_flat)) return {};
  const Surface flat =
      graphics_.cropped(graphics_.fitted(run(request.before, view_for(to_flat), flat_area), flat_area));

  const Homography to_texels = Homography::of(Affine::translation(-origin_of(flat_area)) * to_flat) * *to_owner;
  double step = 1;
  for (const Vec2 corner : seen.points()) {
    const Affine local = to_texels.near(to_pixels.point(corner));
    step = std::max({step, length(local.x_axis), length(local.y_axis)});
  }
  const int taps = static_cast<int>(std::min<double>(std::ceil(step - 0.05), max_taps));
  const Sampled source{
      .texture = flat.texture, .region = PixelRect::of(flat_area.size()), .wrap = draw::Wrap::transparent};
  return graphics_.filled(Projected{source, to_texels, taps},
                          pixels_touched(projected_bounds(seen, to_pixels).grown({1, 1}), request.area));
}

}  // namespace offstage::render
