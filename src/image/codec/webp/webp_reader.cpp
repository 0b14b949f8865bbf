#include "image/codec/webp/webp_reader.hpp"

#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <new>

#include "base/shared_library.hpp"
#include "image/codec/exif.hpp"
#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

struct WebpDecoding {
  SharedLibrary library{"libwebp.so.7", "libwebp7"};
  OFFSTAGE_IMPORT(WebPDecodeRGBAInto);
};

struct WebpDemuxing {
  SharedLibrary library{"libwebpdemux.so.2", "libwebpdemux2"};
  OFFSTAGE_IMPORT(WebPDemuxInternal);
  OFFSTAGE_IMPORT(WebPDemuxDelete);
  OFFSTAGE_IMPORT(WebPDemuxGetI);
  OFFSTAGE_IMPORT(WebPDemuxGetFrame);
  OFFSTAGE_IMPORT(WebPDemuxGetChunk);
};

/// An animation's frame may cover only a part of the canvas.
void decode_webp_frame(const WebPIterator& frame, StraightBitmap& canvas) {
  static const WebpDecoding webp;
  const PixelRect place{frame.x_offset, frame.y_offset, frame.width, frame.height};
  if (place.empty() || place.right() > canvas.width() || place.bottom() > canvas.height()) {
    throw damaged("WebP", "its first frame lies outside the picture");
  }
  if (place.size() != canvas.size()) std::fill(canvas.pixels().begin(), canvas.pixels().end(), Rgba8{});
  const std::span<Rgba8> into = canvas.pixels().subspan(static_cast<std::size_t>(place.y) * canvas.width() + place.x);
  // Only errno tells a want of memory from damage.
  errno = 0;
  if (webp.WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size, reinterpret_cast<std::uint8_t*>(into.data()),
                              into.size_bytes(), canvas.width() * 4) == nullptr) {
    if (errno == ENOMEM) throw std::bad_alloc();
    throw damaged("WebP", "its compressed data is corrupt");
  }
}

}  // namespace

bool is_webp(ByteView file) {
  return file.size() >= 12 && as_text(file).starts_with("RIFF") && as_text(file).substr(8, 4) == "WEBP";
}

StoredPicture read_webp(ByteView file) {
  const bool is_short = little_endian(file.subspan(4, 4)) > file.size() - 8;
  static const WebpDemuxing demux;
  const WebPData data{file.data(), file.size()};
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> parts(
      demux.WebPDemuxInternal(&data, is_short ? 1 : 0, nullptr, WEBP_DEMUX_ABI_VERSION), demux.WebPDemuxDelete);
  WebPIterator frame{};
  if (!parts || demux.WebPDemuxGetFrame(parts.get(), 1, &frame) == 0 || frame.complete == 0) {
    throw is_short ? cut_off("WebP") : damaged("WebP", "its chunks do not add up");
  }
  if (is_short && (demux.WebPDemuxGetI(parts.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0) throw cut_off("WebP");
  const auto chunk = [&](const char* name) -> ByteView {
    WebPChunkIterator found{};
    if (demux.WebPDemuxGetChunk(parts.get(), name, 1, &found) == 0) return {};
    return {found.chunk.bytes, found.chunk.size};
  };

  StraightBitmap canvas(checked_size("WebP", demux.WebPDemuxGetI(parts.get(), WEBP_FF_CANVAS_WIDTH),
                                     demux.WebPDemuxGetI(parts.get(), WEBP_FF_CANVAS_HEIGHT)));
  decode_webp_frame(frame, canvas);
  const ByteView profile = chunk("ICCP");
  return {.bitmap = std::move(canvas),
          .orientation = exif_orientation(chunk("EXIF")),
          .colors = {{profile.begin(), profile.end()}, exif_color_space(chunk("EXIF"))},
          .has_more_frames = frame.num_frames > 1,
          .warnings = is_short ? Warnings{ends_early("WebP")} : Warnings{},
          .libraries = {SystemLibrary::libwebp}};
}

}  // namespace offstage::image
