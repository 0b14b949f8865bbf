#include "geometry/glyph_run.hpp"

#include <utility>

#include "geometry/silhouette.hpp"

namespace offstage {

GlyphRun::GlyphRun(std::vector<Placed> glyphs, const Affine& from_ems)
    : glyphs_(std::move(glyphs)), from_ems_(from_ems) {
  Hasher hasher;
  for (const Vec2 part : {from_ems.x_axis, from_ems.y_axis, from_ems.origin}) hasher.add(part.x).add(part.y);
  for (const auto& [glyph, at] : glyphs_) {
    bounds_ = hull(bounds_, glyph.bounds.moved(at));
    glyph_bounds_ = hull(glyph_bounds_, glyph.bounds);
    hasher.add(glyph.key).add(at.x).add(at.y);
  }
  digest_ = hasher.digest();
}

Rect GlyphRun::bounds(const Affine& transform) const {
  const Affine map = transform * from_ems_;
  if (map.keeps_axes()) return map.bounds(bounds_);
  Rect all;
  for (const auto& [glyph, at] : glyphs_) all = hull(all, glyph.outline->bounds(map * Affine::translation(at)));
  return all;
}

Path GlyphRun::joined() const {
  Path path;
  for (const auto& [glyph, at] : glyphs_) path.append(*glyph.outline, from_ems_ * Affine::translation(at));
  return path;
}

std::shared_ptr<const Path> GlyphRun::border() const {
  std::call_once(has_border_, [&] { border_ = std::make_shared<const Path>(silhouette(*this)); });
  return border_;
}

}  // namespace offstage
