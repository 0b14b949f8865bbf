#include "image/svg/svg_renderer.hpp"

#include <librsvg/rsvg.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>

#include "base/error.hpp"
#include "base/strings/printable.hpp"
#include "base/strings/spelling.hpp"
#include "base/system/memory.hpp"
#include "base/system/shared_library.hpp"
#include "image/alpha.hpp"

namespace offstage::image {
namespace {

/// GLib and Cairo come with it.
struct Librsvg {
  SharedLibrary library{"librsvg-2.so.2", "librsvg2-2"};
  OFFSTAGE_IMPORT(rsvg_handle_new_from_stream_sync);
  OFFSTAGE_IMPORT(rsvg_handle_set_dpi);
  OFFSTAGE_IMPORT(rsvg_handle_render_document);
  OFFSTAGE_IMPORT(g_memory_input_stream_new_from_data);
  OFFSTAGE_IMPORT(g_object_unref);
  OFFSTAGE_IMPORT(g_error_free);
  OFFSTAGE_IMPORT(cairo_image_surface_create_for_data);
  OFFSTAGE_IMPORT(cairo_surface_destroy);
  OFFSTAGE_IMPORT(cairo_create);
  OFFSTAGE_IMPORT(cairo_destroy);
};

template <class Object>
using Released = std::unique_ptr<Object, void (*)(void*)>;

[[noreturn]] void refuse_svg(const Librsvg& rsvg, GError* error) {
  const std::unique_ptr<GError, void (*)(GError*)> owner(error, rsvg.g_error_free);
  throw bad_input("the SVG file cannot be drawn: {}",
                  printable(trimmed(error != nullptr ? error->message : "no cause given")));
}

/// Cairo holds a pixel as one number, with alpha at the top and blue at the bottom.
Rgba8 from_cairo(Rgba8 pixel) {
  const auto word = std::bit_cast<std::uint32_t>(pixel);
  const auto byte = [&](unsigned shift) { return static_cast<std::uint8_t>(word >> shift); };
  return {byte(16), byte(8), byte(0), byte(24)};
}

}  // namespace

Bitmap draw_svg(std::string_view markup, PixelSize size, std::span<const SvgFont> fonts) {
  constexpr double css_dpi = 96;
  static const Librsvg rsvg;
  require_spare_memory();
  const SvgFontScope scope(fonts);
  const Released<GInputStream> stream(
      rsvg.g_memory_input_stream_new_from_data(markup.data(), std::ssize(markup), nullptr), rsvg.g_object_unref);
  GError* error = nullptr;
  // Our own limits come first, and libxml2's would refuse an embedded photo.
  const Released<RsvgHandle> handle(
      rsvg.rsvg_handle_new_from_stream_sync(stream.get(), nullptr, RSVG_HANDLE_FLAG_UNLIMITED, nullptr, &error),
      rsvg.g_object_unref);
  if (!handle) refuse_svg(rsvg, error);
  rsvg.rsvg_handle_set_dpi(handle.get(), css_dpi);

  Bitmap bitmap(size);
  flood(bitmap.pixels(), {});
  {
    const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
        rsvg.cairo_image_surface_create_for_data(&bitmap.pixels().front().red, CAIRO_FORMAT_ARGB32, size.width,
                                                 size.height, 4 * size.width),
        rsvg.cairo_surface_destroy);
    const std::unique_ptr<cairo_t, void (*)(cairo_t*)> context(rsvg.cairo_create(surface.get()), rsvg.cairo_destroy);
    const RsvgRectangle viewport{0, 0, size.vec().x, size.vec().y};
    if (rsvg.rsvg_handle_render_document(handle.get(), context.get(), &viewport, &error) == 0) refuse_svg(rsvg, error);
  }
  std::ranges::transform(bitmap.pixels(), bitmap.pixels().begin(), from_cairo);
  return bitmap;
}

}  // namespace offstage::image
