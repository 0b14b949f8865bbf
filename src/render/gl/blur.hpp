#pragma once

#include "image/blur.hpp"
#include "render/gl/draw_batch.hpp"
#include "render/surface_pool.hpp"

namespace offstage::render::opengl {

/// A Gaussian along each axis in turn, at a reduced size where it is wide. The result comes from `scratch`.
Surface blurred(const Surface& surface, Vec2 sigma, image::BlurEdge edge, SurfacePool& scratch, DrawBatch& batch);

}  // namespace offstage::render::opengl
