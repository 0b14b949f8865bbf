#include "image/jpeg.hpp"

#include <turbojpeg.h>

#include <algorithm>
#include <new>
#include <utility>

#include "image/color_profile.hpp"
#include "image/jpeg_fields.hpp"
#include "image/jpeg_metadata.hpp"
#include "image/jpeg_strays.hpp"
#include "image/reading.hpp"
#include "image/signature.hpp"

namespace offstage::image {
namespace {

using TurboHandle = std::unique_ptr<void, int (*)(tjhandle)>;

/// From this quality up, colour is kept at full resolution.
constexpr int full_chroma_quality = 95;

TurboHandle owned_handle(tjhandle handle) {
  if (handle == nullptr) throw machine_fault("cannot start TurboJPEG: {}", tjGetErrorStr2(nullptr));
  return {handle, tjDestroy};
}

Error jpeg_failure(std::string_view cause) {
  if (cause.starts_with("Insufficient memory") || cause.ends_with("Memory allocation failure")) throw std::bad_alloc();
  if (cause.starts_with("Premature end")) return cut_off("JPEG");
  if (cause.starts_with("Unsupported")) return bad_input("this kind of JPEG file cannot be read: {}", cause);
  return damaged("JPEG", cause);
}

int jpeg_reduction(PixelSize size, double most) {
  // TurboJPEG is told only the size that is wanted, and for a tiny picture two scales give the same.
  constexpr int tiny_side = 16;
  if (std::max(size.width, size.height) < tiny_side) return 1;
  int reduction = 8;
  while (reduction > 1 && reduction > most) reduction /= 2;
  return reduction;
}

/// Nothing if libjpeg complains, and `handle` then says why.
std::optional<ReducedPicture> decompressed(const TurboHandle& handle, ByteView file, const ReductionChoice& choice) {
  // First, since libjpeg takes a file that ends inside a table for a damaged one.
  JpegMetadata metadata = read_jpeg_metadata(file);
  int width = 0;
  int height = 0;
  int sampling = 0;
  int space = 0;
  // This also fails for a rare sampling that has no name, though it gives the size and the file can be decoded.
  const int status = tjDecompressHeader3(handle.get(), file.data(), file.size(), &width, &height, &sampling, &space);
  if (status != 0 && width <= 0) return std::nullopt;
  if (width <= 0) throw cut_off("JPEG");
  // Version 3 would decode past a warning in the header, and then not say what a later one is about.
  if (status != 0 && sampling >= 0 && tjGetErrorCode(handle.get()) == TJERR_WARNING) return std::nullopt;

  const PixelSize size = checked_size("JPEG", width, height);
  const int reduction = jpeg_reduction(size, choice(size, metadata.orientation));
  StraightBitmap bitmap({(width + reduction - 1) / reduction, (height + reduction - 1) / reduction});
  // Version 3 leaves `space` unset for a sampling with no name.
  const bool inks = metadata.channels == 4;
  // Missing and corrupt data are only warnings to libjpeg, which fills in grey.
  constexpr int flags = TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS;
  if (tjDecompress2(handle.get(), file.data(), file.size(), reinterpret_cast<unsigned char*>(bitmap.pixels().data()),
                    bitmap.width(), 0, bitmap.height(), inks ? TJPF_CMYK : TJPF_RGBA, flags) != 0) {
    return std::nullopt;
  }
  // Files hold each ink inverted, as Adobe's programs write them.
  if (inks) convert_inks_to_srgb(bitmap.pixels(), std::exchange(metadata.profile, {}));
  return ReducedPicture{{std::move(bitmap), metadata.orientation, std::move(metadata.profile)}, size, reduction};
}

}  // namespace

bool is_jpeg(ByteView file) { return as_text(file).starts_with("\xFF\xD8\xFF"); }

StoredPicture read_jpeg(ByteView file) {
  return read_reduced_jpeg(file, [](PixelSize, Orientation) { return 1.0; }).picture;
}

ReducedPicture read_reduced_jpeg(ByteView file, const ReductionChoice& choice) {
  // libjpeg stops at its first warning, and going on would hide later ones. So the file is mended and read again.
  constexpr int most_mends = 6;
  Bytes mended;
  for (int mends = 0;; ++mends) {
    const TurboHandle handle = owned_handle(tjInitDecompress());
    if (std::optional<ReducedPicture> picture = decompressed(handle, file, choice)) return std::move(*picture);
    const std::string complaint = tjGetErrorStr2(handle.get());
    std::optional<Bytes> tidy = without_stray_bytes(file, complaint);
    if (!tidy) tidy = with_corrected_field(file, complaint);
    if (!tidy || mends == most_mends) throw jpeg_failure(complaint);
    mended = std::move(*tidy);
    file = mended;
  }
}

ByteView JpegWriter::write(const Bitmap& bitmap, int quality) {
  const TurboHandle handle = owned_handle(tjInitCompress());
  const int sampling = quality >= full_chroma_quality ? TJSAMP_444 : TJSAMP_420;
  unsigned long size = tjBufSize(bitmap.width(), bitmap.height(), sampling);
  constexpr std::size_t room = 4 + signature_word.size();
  if (room + size > capacity_) {
    file_ = std::make_unique_for_overwrite<std::uint8_t[]>(room + size);
    capacity_ = room + size;
  }
  unsigned char* file = file_.get() + room;
  if (tjCompress2(handle.get(), reinterpret_cast<const unsigned char*>(bitmap.pixels().data()), bitmap.width(), 0,
                  bitmap.height(), TJPF_RGBX, &file, &size, sampling, quality,
                  TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) != 0) {
    throw machine_fault("cannot encode a JPEG: {}", tjGetErrorStr2(handle.get()));
  }
  constexpr std::size_t jfif_bytes = 20;
  std::uint8_t* next = std::copy_n(file, jfif_bytes, file_.get());
  next = std::ranges::copy(Bytes{0xFF, jpeg_signature_marker, 0, room - 2}, next).out;
  std::ranges::copy(signature_word, next);
  return {file_.get(), room + size};
}

}  // namespace offstage::image
