#include "jobs/plan/fitting.hpp"

#include <algorithm>

namespace offstage::jobs {

scene::View fitted_view(scene::View view, PixelSize size, const image::ThumbnailBox& box) {
  const Vec2 stretch = box.size.vec() / size.vec();
  // A side that is left free has no stretch.
  const bool takes_larger = box.fit == image::Fit::cover || box.size.empty();
  view.scale = takes_larger ? std::max(stretch.x, stretch.y) : std::min(stretch.x, stretch.y);
  if (box.fit == image::Fit::contain) view.scale = std::min(view.scale, 1.0);
  view.size = image::thumbnail_size(size, box);
  view.gravity = box.gravity;
  return view;
}

scene::View view_of(const scene::Scene& scene, const RenderRequest& request, std::size_t box) {
  return request.thumbnails.empty() ? request.view : fitted_view(request.view, scene.size, request.thumbnails[box]);
}

image::Level level_of(const image::Picture& picture, const RenderRequest& request, std::size_t box) {
  image::ThumbnailBox own = request.thumbnails.empty() ? image::ThumbnailBox{picture.size} : request.thumbnails[box];
  own.enlarges = picture.drawing() != nullptr;
  return image::thumbnail_level(picture.size, own);
}

}  // namespace offstage::jobs
