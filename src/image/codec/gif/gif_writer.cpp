#include "image/codec/gif/gif_writer.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>

#include "base/error.hpp"
#include "base/system/shared_library.hpp"
#include "image/alpha.hpp"
#include "image/codec/gif/palette.hpp"
#include "image/codec/signature.hpp"

namespace offstage::image {
namespace {

struct Giflib {
  SharedLibrary library{"libgif.so.7", "libgif7"};
  OFFSTAGE_IMPORT(EGifOpen);
  OFFSTAGE_IMPORT(EGifSetGifVersion);
  OFFSTAGE_IMPORT(EGifPutScreenDesc);
  OFFSTAGE_IMPORT(EGifPutExtensionLeader);
  OFFSTAGE_IMPORT(EGifPutExtensionBlock);
  OFFSTAGE_IMPORT(EGifPutExtensionTrailer);
  OFFSTAGE_IMPORT(EGifGCBToExtension);
  OFFSTAGE_IMPORT(EGifPutImageDesc);
  OFFSTAGE_IMPORT(EGifPutLine);
  OFFSTAGE_IMPORT(EGifCloseFile);
};

const Giflib& giflib() {
  static const Giflib functions;
  return functions;
}

/// Has giflib append the blocks of a GIF to `file`.
class GifBlocks {
 public:
  explicit GifBlocks(Bytes& file) : file_(&file), gif_(giflib().EGifOpen(this, receive, nullptr)) {
    if (gif_ == nullptr) throw std::bad_alloc();
  }
  GifBlocks(const GifBlocks&) = delete;
  GifBlocks& operator=(const GifBlocks&) = delete;
  ~GifBlocks() {
    file_ = nullptr;  // Closing writes the end of a file, which only the last frame wants.
    giflib().EGifCloseFile(gif_, nullptr);
  }

  void put_header(PixelSize size, int plays) {
    // No frame uses these, but some readers want the background's index to lead somewhere.
    std::array<GifColorType, 2> black{};
    const ColorMapObject colors{.ColorCount = 2, .BitsPerPixel = 1, .Colors = black.data()};
    giflib().EGifSetGifVersion(gif_, true);
    check(giflib().EGifPutScreenDesc(gif_, size.width, size.height, 8, 0, &colors));
    // A GIF counts the plays after the first.
    const int repeats = std::clamp(plays - 1, 0, 0xFFFF);
    const std::array<std::uint8_t, 3> loop{1, static_cast<std::uint8_t>(repeats),
                                           static_cast<std::uint8_t>(repeats >> 8)};
    if (plays != 1) put_extension(APPLICATION_EXT_FUNC_CODE, {as_bytes("NETSCAPE2.0"), loop});
    put_extension(APPLICATION_EXT_FUNC_CODE, {as_bytes(gif_signature_application), as_bytes(signature_word)});
  }

  void put_control(const GraphicsControlBlock& control) {
    std::array<std::uint8_t, 4> block{};
    giflib().EGifGCBToExtension(&control, block.data());
    put_extension(GRAPHICS_EXT_FUNC_CODE, {block});
  }

  void put_picture(const PixelRect& area, IndexedPicture picture) {
    std::array<GifColorType, palette_size> table{};
    std::transform(picture.palette.begin(), picture.palette.end(), table.begin(),
                   [](Rgba8 color) { return GifColorType{color.red, color.green, color.blue}; });
    const int bits = std::max(1, static_cast<int>(std::bit_width(picture.palette.size() - 1)));
    const ColorMapObject colors{.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = table.data()};
    check(giflib().EGifPutImageDesc(gif_, area.x, area.y, area.width, area.height, false, &colors));
    check(giflib().EGifPutLine(gif_, picture.indices.data(), static_cast<int>(picture.indices.size())));
  }

 private:
  static int receive(GifFileType* gif, const GifByteType* bytes, int count) noexcept {
    GifBlocks& self = *static_cast<GifBlocks*>(gif->UserData);
    try {
      if (self.file_ != nullptr) self.file_->insert(self.file_->end(), bytes, bytes + count);
    } catch (const std::bad_alloc&) {
      self.out_of_memory_ = true;
    }
    return count;
  }

  void put_extension(int code, std::initializer_list<ByteView> blocks) {
    check(giflib().EGifPutExtensionLeader(gif_, code));
    for (const ByteView block : blocks) {
      check(giflib().EGifPutExtensionBlock(gif_, static_cast<int>(block.size()), block.data()));
    }
    check(giflib().EGifPutExtensionTrailer(gif_));
  }

  void check(int status) const {
    if (out_of_memory_) throw std::bad_alloc();
    if (status != GIF_OK) throw machine_fault("cannot encode a GIF: giflib gave error {}", gif_->Error);
  }

  Bytes* file_;
  GifFileType* gif_;
  bool out_of_memory_ = false;
};

/// Painting cannot make a pixel clear again. Only wiping the canvas after the frame before does that.
bool needs_wipe(const MovieFrame& before, const MovieFrame& after) {
  const std::span<const Rgba8> was = before.bitmap.pixels();
  return !std::equal(was.begin(), was.end(), after.bitmap.pixels().begin(),
                     [](Rgba8 old, Rgba8 now) { return now.alpha >= old.alpha; });
}

/// A frame that can be exact keeps nothing of one that was not.
bool builds_on_previous(const FrameInMovie& movie) {
  return !movie.slot.is_first() && (movie.before->few_colors || !movie.frame->few_colors) &&
         !needs_wipe(*movie.before, *movie.frame);
}

void clear_unchanged(const Bitmap& before, const PixelRect& area, Bitmap& part) {
  for (int y = 0; y < part.height(); ++y) {
    const std::span<Rgba8> row = part.row(y);
    std::transform(row.begin(), row.end(), before.row(area.y + y).begin() + area.x, row.begin(),
                   [](Rgba8 now, Rgba8 old) { return now == old ? Rgba8{} : now; });
  }
}

IndexedPicture pixels_to_paint(const FrameInMovie& movie, const PixelRect& area, bool only_changes) {
  if (!only_changes) return indexed(movie.frame->bitmap);
  Bitmap part = movie.frame->bitmap.cropped(area);
  clear_unchanged(movie.before->bitmap, area, part);
  // With 256 changed colours there is none to spare for "unchanged".
  if (movie.frame->few_colors && !exact_palette(part.pixels())) part = movie.frame->bitmap.cropped(area);
  return indexed(part);
}

}  // namespace

MovieFrame gif_frame(Bitmap bitmap) {
  if (!is_opaque(bitmap.pixels())) {
    unpremultiply(bitmap.pixels());
    for (Rgba8& pixel : bitmap.pixels()) {
      pixel = pixel.alpha < 128 ? Rgba8{} : Rgba8{pixel.red, pixel.green, pixel.blue, 255};
    }
  }
  const bool few_colors = exact_palette(bitmap.pixels()).has_value();
  return {std::move(bitmap), few_colors};
}

void append_gif_frame(Bytes& file, const FrameInMovie& movie) {
  const Bitmap& bitmap = movie.frame->bitmap;
  const bool only_changes = builds_on_previous(movie);
  // Not every player starts its next loop on a clear canvas. A wipe reaches only as far as the frame's area.
  const bool wiped = movie.slot.is_last() || needs_wipe(*movie.frame, *movie.after);
  const PixelRect area =
      only_changes && !wiped ? changed_area(movie.before->bitmap, bitmap) : PixelRect::of(bitmap.size());
  IndexedPicture picture = pixels_to_paint(movie, area, only_changes);

  GifBlocks blocks(file);
  if (movie.slot.is_first()) blocks.put_header(bitmap.size(), movie.slot.plays);
  blocks.put_control({.DisposalMode = wiped ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
                      .DelayTime = gif_delay(movie.slot),
                      .TransparentColor = picture.palette.front().alpha == 0 ? 0 : NO_TRANSPARENT_COLOR});
  blocks.put_picture(area, std::move(picture));
  constexpr std::uint8_t end_of_file = ';';
  if (movie.slot.is_last()) file.push_back(end_of_file);
}

}  // namespace offstage::image
