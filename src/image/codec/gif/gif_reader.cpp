#include "image/codec/gif/gif_reader.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "base/shared_library.hpp"
#include "image/alpha.hpp"
#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

struct GifDecoding {
  SharedLibrary library{"libgif.so.7", "libgif7"};
  OFFSTAGE_IMPORT(DGifOpen);
  OFFSTAGE_IMPORT(DGifCloseFile);
  OFFSTAGE_IMPORT(DGifGetRecordType);
  OFFSTAGE_IMPORT(DGifGetImageHeader);
  OFFSTAGE_IMPORT(DGifGetLine);
  OFFSTAGE_IMPORT(DGifGetLZCodes);
  OFFSTAGE_IMPORT(DGifGetCodeNext);
  OFFSTAGE_IMPORT(DGifGetExtension);
  OFFSTAGE_IMPORT(DGifGetExtensionNext);
  OFFSTAGE_IMPORT(DGifExtensionToGCB);
};

const GifDecoding& gif_decoding() {
  static const GifDecoding functions;
  return functions;
}

/// A GIF in memory, open at the pixels of its first frame.
class GifFile {
 public:
  explicit GifFile(ByteView file) : rest_(file) {
    int error = 0;
    gif_.reset(library_.DGifOpen(this, read, &error));
    if (!gif_) fail(error);
    const GifRecordType next = skip_to_frame();
    if (next == UNDEFINED_RECORD_TYPE) fail(gif_->Error);
    if (next == TERMINATE_RECORD_TYPE) throw damaged("GIF", "it has no frame");
    check(library_.DGifGetImageHeader(gif_.get()));
  }

  PixelSize size() const {
    const GifImageDesc& frame = gif_->Image;
    return checked_size("GIF", std::max(gif_->SWidth, frame.Left + frame.Width),
                        std::max(gif_->SHeight, frame.Top + frame.Height));
  }

  StraightBitmap first_frame() {
    const GifImageDesc& frame = gif_->Image;
    StraightBitmap bitmap(size());
    if (PixelSize{frame.Width, frame.Height} != bitmap.size()) flood(bitmap.pixels(), {});
    if (frame.Width == 0 || frame.Height == 0) {
      skip_frame();
      return bitmap;
    }
    const std::array<Rgba8, 256> colors = palette();
    std::vector<GifPixelType> indices(frame.Width);
    const auto read_rows = [&](int first, int step) {
      for (int y = first; y < frame.Height; y += step) {
        check(library_.DGifGetLine(gif_.get(), indices.data(), frame.Width));
        std::ranges::transform(indices, bitmap.row(frame.Top + y).begin() + frame.Left,
                               [&](GifPixelType index) { return colors[index]; });
      }
    };
    read_rows(0, frame.Interlace ? 8 : 1);
    for (int step = 8; frame.Interlace && step > 1; step /= 2) read_rows(step / 2, step);
    return bitmap;
  }

  /// In place of first_frame(), in which giflib would make up pixels for a code that its table does not have yet.
  void check_codes() {
    const std::size_t clear = std::size_t{1} << *(rest_.data() - 1);  // The frame's header ends with this.
    std::vector<int> lengths(clear + 2, 1);                           // In pixels, of each code.
    int previous = 0;
    for (std::int64_t left = PixelSize{gif_->Image.Width, gif_->Image.Height}.area(); left > 0; left -= previous) {
      int code = 0;
      check(library_.DGifGetLZCodes(gif_.get(), &code));
      if (code < 0) fail(D_GIF_ERR_EOF_TOO_SOON);
      constexpr std::size_t max_codes = 4096;
      if (previous != 0 && lengths.size() < max_codes) lengths.push_back(previous + 1);
      if (code >= std::ssize(lengths)) fail(D_GIF_ERR_IMAGE_DEFECT);
      previous = std::cmp_equal(code, clear) ? 0 : lengths[code];
      if (previous == 0) lengths.resize(clear + 2);
    }
  }

  /// Goes to the end without decoding, to see that no later frame is cut off.
  void check_other_frames(StoredPicture& picture) {
    GifRecordType next = skip_to_frame();
    for (; next == IMAGE_DESC_RECORD_TYPE; next = skip_to_frame()) {
      picture.has_more_frames = true;
      check(library_.DGifGetImageHeader(gif_.get()));
      skip_frame();
      if (ran_out_) throw cut_off("GIF");
    }
    if (next == TERMINATE_RECORD_TYPE) return;
    picture.warnings.push_back(ran_out_ ? ends_early("GIF") : "the GIF file has stray bytes after a frame");
  }

 private:
  /// Past the end, giflib is given the empty block that ends a frame. It fails on that if pixels are still to come.
  static int read(GifFileType* gif, GifByteType* into, int count) {
    GifFile& self = *static_cast<GifFile*>(gif->UserData);
    if (count > std::ssize(self.rest_)) {
      *into = 0;
      return !std::exchange(self.ran_out_, true) && count == 1 ? 1 : 0;
    }
    std::copy_n(self.rest_.begin(), count, into);
    self.rest_ = self.rest_.subspan(count);
    return count;
  }

  [[noreturn]] void fail(int error) const {
    if (ran_out_) throw cut_off("GIF");
    if (error == D_GIF_ERR_NOT_ENOUGH_MEM) throw std::bad_alloc();
    if (error == D_GIF_ERR_EOF_TOO_SOON) throw damaged("GIF", "pixels are missing");
    if (error == D_GIF_ERR_WRONG_RECORD) throw damaged("GIF", "it has a block of an unknown kind");
    throw damaged("GIF", "its compressed data is corrupt");
  }

  void check(int status) const {
    if (status != GIF_OK) fail(gif_->Error);
  }

  /// A frame, the trailer, or what is neither.
  GifRecordType skip_to_frame() {
    while (true) {
      // Some writers end a block twice.
      while (!rest_.empty() && rest_.front() == 0) rest_ = rest_.subspan(1);
      GifRecordType type = UNDEFINED_RECORD_TYPE;
      if (library_.DGifGetRecordType(gif_.get(), &type) != GIF_OK) return UNDEFINED_RECORD_TYPE;
      if (type != EXTENSION_RECORD_TYPE) return type;
      if (!read_extension()) return UNDEFINED_RECORD_TYPE;
    }
  }

  bool read_extension() {
    int code = 0;
    GifByteType* block = nullptr;  // Its length, and then its bytes.
    if (library_.DGifGetExtension(gif_.get(), &code, &block) != GIF_OK) return false;
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
      library_.DGifExtensionToGCB(std::min<std::size_t>(block[0], 4), block + 1, &control_);
    }
    while (block != nullptr) {
      if (library_.DGifGetExtensionNext(gif_.get(), &block) != GIF_OK) return false;
    }
    return true;
  }

  void skip_frame() {
    for (GifByteType* block = nullptr;;) {
      check(library_.DGifGetCodeNext(gif_.get(), &block));
      if (block == nullptr) return;
    }
  }

  /// A colour that the file lacks is black. With no palette at all, the specification asks for black and white first.
  std::array<Rgba8, 256> palette() const {
    std::array<Rgba8, 256> colors{};
    colors.fill({0, 0, 0, 255});
    const ColorMapObject* map = gif_->Image.ColorMap != nullptr ? gif_->Image.ColorMap : gif_->SColorMap;
    if (map == nullptr) colors[1] = {255, 255, 255, 255};
    for (int i = 0; map != nullptr && i < map->ColorCount; ++i) {
      colors[i] = {map->Colors[i].Red, map->Colors[i].Green, map->Colors[i].Blue, 255};
    }
    if (control_.TransparentColor != NO_TRANSPARENT_COLOR) colors[control_.TransparentColor] = {};
    return colors;
  }

  const GifDecoding& library_ = gif_decoding();
  ByteView rest_;
  bool ran_out_ = false;
  GraphicsControlBlock control_{.TransparentColor = NO_TRANSPARENT_COLOR};
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_{
      nullptr, [](GifFileType* gif) { gif_decoding().DGifCloseFile(gif, nullptr); }};
};

}  // namespace

bool is_gif(ByteView file) { return as_text(file).starts_with("GIF87a") || as_text(file).starts_with("GIF89a"); }

PixelSize gif_size(ByteView file) { return GifFile(file).size(); }

StoredPicture read_gif(ByteView file) {
  GifFile gif(file);
  StoredPicture picture{gif.first_frame()};
  GifFile(file).check_codes();
  gif.check_other_frames(picture);
  return picture;
}

}  // namespace offstage::image
