#pragma once

#include <tiffio.h>

#include <cstdarg>
#include <memory>
#include <string>

#include "base/bytes.hpp"
#include "base/system/shared_library.hpp"

namespace offstage::image {

struct LibTiff {
  SharedLibrary library{"libtiff.so.6", "libtiff6"};
  OFFSTAGE_IMPORT(TIFFOpenOptionsAlloc);
  OFFSTAGE_IMPORT(TIFFOpenOptionsFree);
  OFFSTAGE_IMPORT(TIFFOpenOptionsSetErrorHandlerExtR);
  OFFSTAGE_IMPORT(TIFFOpenOptionsSetWarningHandlerExtR);
  OFFSTAGE_IMPORT(TIFFClientOpenExt);
  OFFSTAGE_IMPORT(TIFFClose);
  OFFSTAGE_IMPORT(TIFFReadDirectory);
  OFFSTAGE_IMPORT(TIFFGetFieldDefaulted);
  OFFSTAGE_IMPORT(TIFFSetField);
  OFFSTAGE_IMPORT(TIFFIsTiled);
  OFFSTAGE_IMPORT(TIFFNumberOfStrips);
  OFFSTAGE_IMPORT(TIFFNumberOfTiles);
  OFFSTAGE_IMPORT(TIFFGetStrileOffset);
  OFFSTAGE_IMPORT(TIFFGetStrileByteCount);
  OFFSTAGE_IMPORT(TIFFComputeStrip);
  OFFSTAGE_IMPORT(TIFFComputeTile);
  OFFSTAGE_IMPORT(TIFFReadEncodedStrip);
  OFFSTAGE_IMPORT(TIFFReadEncodedTile);
  OFFSTAGE_IMPORT(TIFFReadRGBAImageOriented);
};

const LibTiff& libtiff();

/// A TIFF in memory, open at its first page. What libtiff would print is kept for the message of an error.
class TiffFile {
 public:
  /// A file that lacks pixels of that page is bad input.
  explicit TiffFile(ByteView file);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  TIFF* handle() const { return handle_.get(); }

  /// `Value` must be the type that libtiff has for the tag.
  template <class Value>
  Value field(std::uint32_t tag, Value absent = {}) const {
    libtiff().TIFFGetFieldDefaulted(handle(), tag, &absent);
    return absent;
  }

  /// Whether the file has more samples in a pixel than it explains.
  bool has_unnamed_samples() const { return unnamed_samples_; }

  /// Throws if a call has failed, or has made up pixels.
  void check(bool succeeded) const;
  /// Leaves the first page, to see that no later one lacks pixels. False if there is no other.
  bool check_other_pages();
  /// Whether a tag or the next page lies past the end of the file.
  bool dangles() const { return dangles_; }

 private:
  /// Bad input if a strip or tile of the current page lies past the end.
  void check_page_is_whole() const;
  static tmsize_t read(thandle_t self, void* into, tmsize_t size);
  static toff_t seek(thandle_t self, toff_t offset, int from);
  static int note_error(TIFF* tiff, void* self, const char* module, const char* format, va_list values);
  static int note_warning(TIFF* tiff, void* self, const char* module, const char* format, va_list values);

  ByteView file_;
  std::uint64_t position_ = 0;
  bool overrun_ = false;
  bool dangles_ = false;
  bool unnamed_samples_ = false;
  bool reading_pixels_ = false;
  std::string complaint_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, libtiff().TIFFClose};
};

}  // namespace offstage::image
