#include "image/codec/tiff/tiff_file.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

[[gnu::format(printf, 1, 0)]] std::string tiff_message(const char* format, va_list values) {
  std::array<char, 256> text{};
  return std::vsnprintf(text.data(), text.size(), format, values) < 0 ? format : text.data();
}

}  // namespace

const LibTiff& libtiff() {
  static const LibTiff functions;
  return functions;
}

TiffFile::TiffFile(ByteView file) : file_(file) {
  const LibTiff& tiff = libtiff();
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(tiff.TIFFOpenOptionsAlloc(),
                                                                             tiff.TIFFOpenOptionsFree);
  if (!options) throw machine_fault("cannot start libtiff");
  tiff.TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
  tiff.TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_warning, this);
  const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
  const auto close = [](thandle_t) { return 0; };
  const auto size = [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->file_.size(); };
  // With "m" every byte comes through `read`, which sees a file end early.
  handle_.reset(
      tiff.TIFFClientOpenExt("TIFF", "rm", this, read, write, seek, close, size, nullptr, nullptr, options.get()));
  // libtiff leaves out a tag that it cannot reach. If that was the palette, it takes the picture for grey.
  if (handle_ && field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_MINISBLACK) {
    dangles_ = std::exchange(overrun_, false);
  }
  check(handle_ != nullptr);
  check_page_is_whole();
  complaint_.clear();
  reading_pixels_ = true;
}

void TiffFile::check(bool succeeded) const {
  if (overrun_) throw cut_off("TIFF");
  if (succeeded && (!reading_pixels_ || complaint_.empty())) return;
  throw bad_input("the TIFF file is damaged, or of a kind that cannot be read: {}",
                  complaint_.empty() ? "pixels are missing" : complaint_);
}

bool TiffFile::check_other_pages() {
  bool has_others = false;
  while (libtiff().TIFFReadDirectory(handle()) != 0) {
    check_page_is_whole();
    has_others = true;
  }
  dangles_ = dangles_ || overrun_;
  return has_others;
}

void TiffFile::check_page_is_whole() const {
  const LibTiff& tiff = libtiff();
  const std::uint32_t count =
      (tiff.TIFFIsTiled(handle()) != 0 ? tiff.TIFFNumberOfTiles : tiff.TIFFNumberOfStrips)(handle());
  if (count > file_.size()) throw cut_off("TIFF");
  for (std::uint32_t block = 0; block < count; ++block) {
    const std::uint64_t start = tiff.TIFFGetStrileOffset(handle(), block);
    if (start > file_.size() || tiff.TIFFGetStrileByteCount(handle(), block) > file_.size() - start) {
      throw cut_off("TIFF");
    }
  }
}

tmsize_t TiffFile::read(thandle_t self, void* into, tmsize_t size) {
  auto& file = *static_cast<TiffFile*>(self);
  const ByteView rest = file.file_.subspan(std::min<std::uint64_t>(file.position_, file.file_.size()));
  const tmsize_t count = std::min<tmsize_t>(size, std::ssize(rest));
  if (count < size) file.overrun_ = true;
  std::copy_n(rest.begin(), count, static_cast<std::uint8_t*>(into));
  file.position_ += count;
  return count;
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int from) {
  auto& file = *static_cast<TiffFile*>(self);
  if (from == SEEK_CUR) offset += file.position_;
  if (from == SEEK_END) offset += file.file_.size();
  return file.position_ = offset;
}

int TiffFile::note_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list values) {
  auto& file = *static_cast<TiffFile*>(self);
  if (file.complaint_.empty()) file.complaint_ = tiff_message(format, values);
  return 1;
}

int TiffFile::note_warning(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list values) {
  auto& file = *static_cast<TiffFile*>(self);
  const std::string message = tiff_message(format, values);
  if (message.find("Defining non-color channels as ExtraSamples") != std::string::npos) file.unnamed_samples_ = true;
  // The JPEG and fax decoders only warn of data that is missing or wrong.
  for (const std::string_view opening : {"Premature", "Corrupt JPEG data", "Line length mismatch"}) {
    if (message.starts_with(opening) && file.complaint_.empty()) file.complaint_ = message;
  }
  return 1;
}

}  // namespace offstage::image
