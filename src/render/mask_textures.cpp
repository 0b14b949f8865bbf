#include "render/mask_textures.hpp"

#include <algorithm>

#include "render/pixels.hpp"

namespace offstage::render {
namespace {

constexpr int mask_atlas_side = 1024;

}  // namespace

MaskTextures::MaskTextures(const gl::Context& context, const Atlas::Flush& flush, Counts& counts)
    : context_(context), flush_(flush), counts_(counts), atlas_(context, flush, counts, Format::r8, mask_atlas_side) {}

Cover MaskTextures::uploaded(Cover cover, const Cover::Levels& levels) {
  if (std::max(levels.size.width, levels.size.height) > mask_atlas_side) {
    cover.mask = &alone(levels);
    return cover;
  }
  const std::optional<PixelRect> known = atlas_.find(levels.key);
  cover.mask_shift = cover.mask_shift + origin_of(known ? *known : atlas_.add(levels.key, levels.size, levels.bytes));
  cover.mask = &atlas_.texture();
  return cover;
}

/// Masks are read by whole texels, so the size of this texture changes nothing.
const Texture& MaskTextures::alone(const Cover::Levels& levels) {
  flush_();
  const PixelSize size = levels.size;
  const PixelSize held = large_ ? large_->size() : PixelSize{};
  if (size.width > held.width || size.height > held.height) {
    const PixelSize both{std::max(size.width, held.width), std::max(size.height, held.height)};
    large_ = std::make_unique<Texture>(context_, both.area() <= 4 * size.area() ? both : size, Format::r8);
  }
  large_->write(PixelRect::of(size), levels.bytes, size.width);
  ++counts_.uploads;
  return *large_;
}

}  // namespace offstage::render
