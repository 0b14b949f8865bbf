#include "image/codec/gif/gif_reader.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "base/system/shared_library.hpp"
#include "image/alpha.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/reel.hpp"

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

/// A GIF in memory, open at the pixels of one frame.
class GifFile {
 public:
  /// `frame` is the rest of the file from the end of the frame before. It is empty for the first.
  explicit GifFile(ByteView file, ByteView frame = {}) : file_(file), rest_(file) {
    int error = 0;
    gif_.reset(library_.DGifOpen(this, read, &error));
    if (!gif_) fail(error);
    if (!frame.empty()) rest_ = frame;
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

  PixelRect place() const { return {gif_->Image.Left, gif_->Image.Top, gif_->Image.Width, gif_->Image.Height}; }

  /// The pixels of `window`, which holds the frame.
  StraightBitmap read_frame(const PixelRect& window) {
    const GifImageDesc& frame = gif_->Image;
    StraightBitmap bitmap(window.size());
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
        std::ranges::transform(indices, bitmap.row(frame.Top - window.y + y).begin() + (frame.Left - window.x),
                               [&](GifPixelType index) { return colors[index]; });
      }
    };
    read_rows(0, frame.Interlace ? 8 : 1);
    for (int step = 8; frame.Interlace && step > 1; step /= 2) read_rows(step / 2, step);
    return bitmap;
  }

  /// In place of read_frame(), in which giflib would make up pixels for a code that its table does not have yet.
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

  void skip_frame() {
    for (GifByteType* block = nullptr;;) {
      check(library_.DGifGetCodeNext(gif_.get(), &block));
      if (block == nullptr) return;
    }
  }

  /// Goes to the end without decoding, to see that no later frame is cut off.
  void list_frames(StoredPicture& picture) {
    Reel reel(picture.size);
    add_frame(reel, {});
    GifRecordType next = UNDEFINED_RECORD_TYPE;
    for (ByteView start = rest_; (next = skip_to_frame()) == IMAGE_DESC_RECORD_TYPE; start = rest_) {
      check(library_.DGifGetImageHeader(gif_.get()));
      add_frame(reel, start);
      skip_frame();
      if (ran_out_) throw cut_off("GIF");
    }
    reel.set_plays(plays_);
    picture.has_more_frames = reel.timeline().count() > 1;
    if (picture.has_more_frames) picture.reel = std::make_shared<const Reel>(std::move(reel));
    if (next == TERMINATE_RECORD_TYPE) return;
    picture.warnings.push_back(ran_out_ ? ends_early("GIF") : "the GIF file has stray bytes after a frame");
  }

 private:
  void add_frame(Reel& reel, ByteView start) const {
    if (!place().empty()) checked_size("GIF", place().width, place().height);
    Disposal disposal = control_.DisposalMode == DISPOSE_BACKGROUND ? Disposal::clear : Disposal::keep;
    // Some writers set the wrong bit for this, and browsers follow them.
    if (control_.DisposalMode == DISPOSE_PREVIOUS || control_.DisposalMode == 4) disposal = Disposal::restore;
    const auto decode = [file = file_, start] {
      GifFile gif(file, start);
      StraightBitmap patch = gif.read_frame(gif.place());
      GifFile(file, start).check_codes();
      return patch;
    };
    reel.add({place(), control_.TransparentColor != NO_TRANSPARENT_COLOR, disposal, decode},
             control_.DelayTime / 100.0);
  }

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
    control_ = {.TransparentColor = NO_TRANSPARENT_COLOR};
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
    const std::string_view name =
        code == APPLICATION_EXT_FUNC_CODE && block != nullptr ? as_text(ByteView(block + 1, block[0])) : "";
    const bool says_repeats = name == "NETSCAPE2.0" || name == "ANIMEXTS1.0";
    while (block != nullptr) {
      if (library_.DGifGetExtensionNext(gif_.get(), &block) != GIF_OK) return false;
      if (!says_repeats || block == nullptr || block[0] < 3 || block[1] != 1) continue;
      const auto repeats = static_cast<int>(little_endian({block + 2, 2}));
      plays_ = repeats == 0 ? 0 : repeats + 1;
    }
    return true;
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
  ByteView file_;
  ByteView rest_;
  int plays_ = 1;
  bool ran_out_ = false;
  GraphicsControlBlock control_{.TransparentColor = NO_TRANSPARENT_COLOR};
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_{
      nullptr, [](GifFileType* gif) { gif_decoding().DGifCloseFile(gif, nullptr); }};
};

}  // namespace

bool is_gif(ByteView file) { return as_text(file).starts_with("GIF87a") || as_text(file).starts_with("GIF89a"); }

StoredPicture read_gif(ByteView file, Reading reading) {
  GifFile gif(file);
  StoredPicture picture{gif.size(),
                        reading.is_header_only ? reading.bitmap({}) : gif.read_frame(PixelRect::of(gif.size()))};
  reading.is_header_only ? gif.skip_frame() : GifFile(file).check_codes();
  gif.list_frames(picture);
  return picture;
}

}  // namespace offstage::image
