#include "image/codec/webp/webp_reader.hpp"

#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <new>

#include "base/system/shared_library.hpp"
#include "image/codec/exif.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/reel.hpp"

namespace offstage::image {
namespace {

struct WebpDecoding {
  SharedLibrary library{"libwebp.so.7", "libwebp7"};
  OFFSTAGE_IMPORT(WebPGetInfo);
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
void decode_webp_frame(ByteView data, const PixelRect& place, StraightBitmap& canvas) {
  static const WebpDecoding webp;
  if (PixelSize own; webp.WebPGetInfo(data.data(), data.size(), &own.width, &own.height) != 0 && own != place.size()) {
    throw damaged("WebP", "a frame is not of the size that its header gives");
  }
  if (place.empty() || place.right() > canvas.width() || place.bottom() > canvas.height()) {
    throw damaged("WebP", "its first frame lies outside the picture");
  }
  if (place.size() != canvas.size()) std::fill(canvas.pixels().begin(), canvas.pixels().end(), Rgba8{});
  const std::span<Rgba8> into = canvas.pixels().subspan(static_cast<std::size_t>(place.y) * canvas.width() + place.x);
  // Only errno tells a want of memory from damage.
  errno = 0;
  if (webp.WebPDecodeRGBAInto(data.data(), data.size(), reinterpret_cast<std::uint8_t*>(into.data()), into.size_bytes(),
                              canvas.width() * 4) == nullptr) {
    if (errno == ENOMEM) throw std::bad_alloc();
    throw damaged("WebP", "its compressed data is corrupt");
  }
}

/// `chunk` is what an ANMF chunk holds.
void add_webp_frame(Reel& reel, ByteView chunk, PixelSize canvas) {
  constexpr std::size_t header_bytes = 16;
  if (chunk.size() <= header_bytes) throw damaged("WebP", "a frame is empty");
  const auto field = [&](std::size_t index) { return static_cast<int>(little_endian(chunk.subspan(3 * index, 3))); };
  const PixelRect place{2 * field(0), 2 * field(1), field(2) + 1, field(3) + 1};
  if (place.right() > canvas.width || place.bottom() > canvas.height)
    throw damaged("WebP", "a frame lies outside the picture");
  const auto decode = [data = chunk.subspan(header_bytes), size = place.size()] {
    StraightBitmap patch(size);
    decode_webp_frame(data, PixelRect::of(size), patch);
    return patch;
  };
  const unsigned flags = chunk[header_bytes - 1];
  reel.add({place, (flags & 2U) == 0, (flags & 1U) != 0 ? Disposal::clear : Disposal::keep, decode}, field(4) / 1000.0);
}

/// The demuxer would search from the first frame for each, in quadratic time.
std::shared_ptr<const Reel> webp_reel(ByteView file, PixelSize canvas, int plays) {
  const auto reel = std::make_shared<Reel>(canvas);
  reel->set_plays(plays);
  const std::size_t end = std::min(file.size(), std::size_t{8} + little_endian(file.subspan(4, 4)));
  for (std::size_t at = 12; at + 8 <= end;) {
    const std::size_t size = little_endian(file.subspan(at + 4, 4));
    if (size > end - at - 8) throw damaged("WebP", "its chunks do not add up");
    if (as_text(file.subspan(at, 4)) == "ANMF") add_webp_frame(*reel, file.subspan(at + 8, size), canvas);
    at += 8 + size + size % 2;
  }
  if (reel->timeline().count() == 0) throw damaged("WebP", "its chunks do not add up");
  return reel;
}

}  // namespace

bool is_webp(ByteView file) {
  return file.size() >= 12 && as_text(file).starts_with("RIFF") && as_text(file).substr(8, 4) == "WEBP";
}

StoredPicture read_webp(ByteView file, Reading reading) {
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

  const PixelSize size = checked_size("WebP", demux.WebPDemuxGetI(parts.get(), WEBP_FF_CANVAS_WIDTH),
                                      demux.WebPDemuxGetI(parts.get(), WEBP_FF_CANVAS_HEIGHT));
  StraightBitmap canvas = reading.bitmap(size);
  const PixelRect place{frame.x_offset, frame.y_offset, frame.width, frame.height};
  if (!reading.is_header_only) decode_webp_frame({frame.fragment.bytes, frame.fragment.size}, place, canvas);
  const auto plays = static_cast<int>(demux.WebPDemuxGetI(parts.get(), WEBP_FF_LOOP_COUNT));
  const ByteView profile = chunk("ICCP");
  return {.size = size,
          .bitmap = std::move(canvas),
          .orientation = exif_orientation(chunk("EXIF")),
          .colors = {{profile.begin(), profile.end()}, exif_color_space(chunk("EXIF"))},
          .has_more_frames = frame.num_frames > 1,
          .reel = frame.num_frames > 1 ? webp_reel(file, size, plays) : nullptr,
          .warnings = is_short ? Warnings{ends_early("WebP")} : Warnings{},
          .libraries = {SystemLibrary::libwebp}};
}

}  // namespace offstage::image
