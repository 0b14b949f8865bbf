#pragma once

#include <cstddef>

#include "image/codec/thumbnail.hpp"
#include "image/picture.hpp"
#include "jobs/render.hpp"
#include "scene/view.hpp"

namespace offstage::jobs {

/// `view` of a scene of that size, made to fit a box.
scene::View fitted_view(scene::View view, PixelSize size, const image::ThumbnailBox& box);
/// The request's view, made to fit one of its thumbnails' boxes if it has any.
scene::View view_of(const scene::Scene& scene, const RenderRequest& request, std::size_t box);
/// The same for a still picture. A drawing has no size that is more its own than another, so it is enlarged.
image::Level level_of(const image::Picture& picture, const RenderRequest& request, std::size_t box);

}  // namespace offstage::jobs
