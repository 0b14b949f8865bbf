#pragma once

#include <lcms2.h>
#include <tiffio.h>
#include <turbojpeg.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <array>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "image/codec/deflate/deflate.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/thumbnail.hpp"
#include "image/pictures.hpp"

/// Files with EXIF blocks and ICC profiles, written by each format's own library.
namespace offstage::image {

inline Bitmap thumbnail(ByteView file, PixelSize size, Fit fit) {
  const ThumbnailBox box{size, fit};
  return Thumbnailer(file, {&box, 1}).make(box);
}

struct PhotoTags {
  std::uint8_t orientation = 1;
  Bytes profile{};
};

inline void extend(Bytes& bytes, ByteView more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

/// Odd orientations are written in one byte order, and even ones in the other.
inline Bytes exif_block(std::uint8_t orientation) {
  if (orientation % 2 == 0) return {'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, orientation, 0, 0, 0};
  return {'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0};
}

inline Bytes saved_profile(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  Bytes bytes(size);
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  return bytes;
}

inline Bytes display_p3_profile() {
  const cmsCIExyY white{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE primaries{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
  const std::array srgb{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  cmsToneCurve* curve = cmsBuildParametricToneCurve(nullptr, 4, srgb.data());
  const std::array curves{curve, curve, curve};
  Bytes bytes = saved_profile(cmsCreateRGBProfile(&white, &primaries, curves.data()));
  cmsFreeToneCurve(curve);
  return bytes;
}

inline Bytes linear_grey_profile() {
  cmsToneCurve* curve = cmsBuildGamma(nullptr, 1);
  Bytes bytes = saved_profile(cmsCreateGrayProfile(cmsD50_xyY(), curve));
  cmsFreeToneCurve(curve);
  return bytes;
}

/// A press on which lightness falls evenly with cyan, and no other ink shows.
inline Bytes grey_press_profile() {
  cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
  cmsSetProfileVersion(profile, 2.1);
  cmsSetDeviceClass(profile, cmsSigOutputClass);
  cmsSetColorSpace(profile, cmsSigCmykData);
  cmsSetPCS(profile, cmsSigLabData);
  std::vector<cmsUInt16Number> corners(48, 0x8000);
  for (std::size_t corner = 0; corner < 16; ++corner) corners[3 * corner] = corner < 8 ? 0xFF00 : 0;
  cmsPipeline* table = cmsPipelineAlloc(nullptr, 4, 3);
  cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(nullptr, 4, nullptr));
  cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocCLut16bit(nullptr, 2, 4, 3, corners.data()));
  cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(nullptr, 3, nullptr));
  cmsWriteTag(profile, cmsSigAToB0Tag, table);
  cmsPipelineFree(table);
  return saved_profile(profile);
}

/// A profile goes in two parts, the second first. With TJPF_CMYK the file is YCCK.
inline Bytes jpeg_with(const Bitmap& bitmap, const PhotoTags& tags, int pixel_format, int sampling, int flags) {
  Bytes file{0xFF, 0xD8};
  const auto segment = [&](std::uint8_t marker, const std::string& label, ByteView data) {
    append_big_endian(file, 0xFF000000 | marker << 16 | static_cast<std::uint32_t>(2 + label.size() + data.size()));
    extend(file, as_bytes(label));
    extend(file, data);
  };
  segment(0xE1, {"Exif\0\0", 6}, exif_block(tags.orientation));
  if (!tags.profile.empty()) {
    segment(0xE2, {"ICC_PROFILE\0\2\2", 14}, ByteView(tags.profile).subspan(100));
    segment(0xE2, {"ICC_PROFILE\0\1\2", 14}, ByteView(tags.profile).first(100));
  }
  tjhandle handle = tjInitCompress();
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  tjCompress2(handle, levels_of(bitmap).data(), bitmap.width(), 0, bitmap.height(), pixel_format, &bytes, &size,
              sampling, 100, flags);
  extend(file, {bytes + 2, size - 2});
  tjFree(bytes);
  tjDestroy(handle);
  return file;
}

inline Bytes tagged_jpeg(const Bitmap& bitmap, const PhotoTags& tags) {
  return jpeg_with(bitmap, tags, TJPF_RGBX, TJSAMP_444, 0);
}

inline Bytes tagged_png(const Bitmap& bitmap, const PhotoTags& tags) {
  Encoder encoder;
  Bytes file;
  append_png_signature(file);
  for (const PngChunk& chunk : read_png_chunks(encoder.encode(bitmap, {}))) {
    append_png_chunk(file, chunk);
    if (chunk.type != "IHDR") continue;
    append_png_chunk(file, {"eXIf", exif_block(tags.orientation)});
    if (tags.profile.empty()) continue;
    Bytes packed{'p', 0, 0};
    extend(packed, deflated(tags.profile, Effort::moderate));
    append_png_chunk(file, {"iCCP", packed});
  }
  return file;
}

inline Bytes lossless_webp(const Bitmap& bitmap) {
  std::uint8_t* bytes = nullptr;
  const std::size_t size =
      WebPEncodeLosslessRGBA(levels_of(bitmap).data(), bitmap.width(), bitmap.height(), 4 * bitmap.width(), &bytes);
  Bytes file(bytes, bytes + size);
  WebPFree(bytes);
  return file;
}

inline Bytes assembled_webp(WebPMux* mux) {
  WebPData data{};
  WebPMuxAssemble(mux, &data);
  Bytes file(data.bytes, data.bytes + data.size);
  WebPDataClear(&data);
  WebPMuxDelete(mux);
  return file;
}

inline Bytes tagged_webp(const Bitmap& bitmap, const PhotoTags& tags) {
  const Bytes plain = lossless_webp(bitmap);
  const WebPData image{plain.data(), plain.size()};
  WebPMux* mux = WebPMuxCreate(&image, 1);
  const auto add = [&](const char* name, const Bytes& bytes) {
    const WebPData data{bytes.data(), bytes.size()};
    if (!bytes.empty()) WebPMuxSetChunk(mux, name, &data, 1);
  };
  add("EXIF", exif_block(tags.orientation));
  add("ICCP", tags.profile);
  return assembled_webp(mux);
}

struct TiffKind {
  int photometric = PHOTOMETRIC_RGB;
  int depth = 8;
  int samples = 3;
  std::vector<std::uint16_t> extras{};
  const char* mode = "wl";
};

/// `write` sets any other tags and writes the pixels.
inline Bytes tiff_with(PixelSize size, const TiffKind& kind, const std::function<void(TIFF*)>& write) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::tmpfile(), std::fclose);
  TIFF* tiff = TIFFFdOpen(fileno(stream.get()), "test", kind.mode);
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, size.width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, size.height);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, kind.photometric);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, kind.depth);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, kind.samples);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
  if (!kind.extras.empty())
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(kind.extras.size()), kind.extras.data());
  write(tiff);
  TIFFCleanup(tiff);
  Bytes file(std::size_t{1} << 20);
  file.resize(std::fseek(stream.get(), 0, SEEK_SET) == 0 ? std::fread(file.data(), 1, file.size(), stream.get()) : 0);
  return file;
}

inline Bytes tagged_tiff(const Bitmap& bitmap, const PhotoTags& tags) {
  return tiff_with(bitmap.size(), {.samples = 4, .extras = {EXTRASAMPLE_ASSOCALPHA}}, [&](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, tags.orientation);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 3);
    if (!tags.profile.empty())
      TIFFSetField(tiff, TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(tags.profile.size()), tags.profile.data());
    Bytes levels = levels_of(bitmap);
    for (int y = 0; y < bitmap.height(); ++y) TIFFWriteScanline(tiff, &levels[y * bitmap.row(y).size_bytes()], y, 0);
  });
}

inline constexpr std::array tagged_writers{tagged_jpeg, tagged_png, tagged_webp, tagged_tiff};

}  // namespace offstage::image
