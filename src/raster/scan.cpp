#include "raster/scan.hpp"

#include <cairo.h>

#include <algorithm>
#include <memory>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/shared_library.hpp"

namespace offstage::raster {
namespace {

struct Cairo {
  SharedLibrary library{"libcairo.so.2", "libcairo2"};
  OFFSTAGE_IMPORT(cairo_close_path);
  OFFSTAGE_IMPORT(cairo_create);
  OFFSTAGE_IMPORT(cairo_destroy);
  OFFSTAGE_IMPORT(cairo_fill);
  OFFSTAGE_IMPORT(cairo_image_surface_create_for_data);
  OFFSTAGE_IMPORT(cairo_line_to);
  OFFSTAGE_IMPORT(cairo_move_to);
  OFFSTAGE_IMPORT(cairo_set_fill_rule);
  OFFSTAGE_IMPORT(cairo_status);
  OFFSTAGE_IMPORT(cairo_status_to_string);
  OFFSTAGE_IMPORT(cairo_surface_destroy);
};

/// What Cairo asks of the start of each row.
constexpr std::size_t row_alignment = 4;

void scan_aligned(const Polygons& polygons, FillRule rule, PixelSize size, std::uint8_t* mask, std::size_t stride) {
  static const Cairo cairo;
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
      cairo.cairo_image_surface_create_for_data(mask, CAIRO_FORMAT_A8, size.width, size.height,
                                                static_cast<int>(stride)),
      cairo.cairo_surface_destroy);
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> owner(cairo.cairo_create(surface.get()), cairo.cairo_destroy);
  cairo_t* const context = owner.get();

  for (std::size_t i = 0; i < polygons.size(); ++i) {
    const std::span<const Vec2> polygon = polygons[i];
    cairo.cairo_move_to(context, polygon[0].x, polygon[0].y);
    for (const Vec2 point : polygon.subspan(1)) cairo.cairo_line_to(context, point.x, point.y);
    cairo.cairo_close_path(context);
  }
  cairo.cairo_set_fill_rule(context, rule == FillRule::evenodd ? CAIRO_FILL_RULE_EVEN_ODD : CAIRO_FILL_RULE_WINDING);
  cairo.cairo_fill(context);

  // The first error of any call above, the surface's included, stays on the context.
  const cairo_status_t status = cairo.cairo_status(context);
  if (status != CAIRO_STATUS_SUCCESS) {
    throw machine_fault("Cairo cannot fill a mask of {} x {}: {}", size.width, size.height,
                        cairo.cairo_status_to_string(status));
  }
}

}  // namespace

void scan(const Polygons& polygons, FillRule rule, PixelSize size, std::uint8_t* mask, std::size_t stride) {
  if (polygons.size() == 0) return;
  if (stride % row_alignment == 0 && reinterpret_cast<std::uintptr_t>(mask) % row_alignment == 0) {
    scan_aligned(polygons, rule, size, mask, stride);
    return;
  }
  const auto width = static_cast<std::size_t>(size.width);
  const auto height = static_cast<std::size_t>(size.height);
  const std::size_t aligned_stride = (width + row_alignment - 1) / row_alignment * row_alignment;
  Bytes aligned(aligned_stride * height);
  scan_aligned(polygons, rule, size, aligned.data(), aligned_stride);
  for (std::size_t y = 0; y < height; ++y) std::copy_n(&aligned[y * aligned_stride], width, mask + y * stride);
}

}  // namespace offstage::raster
