#include "image/decode.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "image/alpha.hpp"
#include "image/color_profile.hpp"
#include "image/jpeg.hpp"
#include "image/png_chunks.hpp"
#include "image/png_reader.hpp"
#include "image/stb_formats.hpp"
#include "image/thumbnail.hpp"
#include "image/tiff_reader.hpp"
#include "image/webp_reader.hpp"

namespace offstage::image {
namespace {

struct ReadableFormat {
  std::string_view name;
  std::array<std::string_view, 4> endings;
  bool (*matches)(ByteView file);
  StoredPicture (*read)(ByteView file);
};

template <StraightBitmap (*read)(ByteView)>
StoredPicture without_metadata(ByteView file) {
  return {read(file)};
}

// TGA has no signature, so it comes last.
constexpr std::array readable_formats{
    ReadableFormat{"PNG", {".png", ".apng"}, is_png, read_png},
    ReadableFormat{"JPEG", {".jpg", ".jpeg", ".jpe", ".jfif"}, is_jpeg, read_jpeg},
    ReadableFormat{"WebP", {".webp"}, is_webp, read_webp},
    ReadableFormat{"GIF", {".gif"}, is_gif, without_metadata<read_gif>},
    ReadableFormat{"TIFF", {".tif", ".tiff"}, is_tiff, read_tiff},
    ReadableFormat{"BMP", {".bmp"}, is_bmp, without_metadata<read_bmp>},
    ReadableFormat{"TGA", {".tga"}, is_tga, without_metadata<read_tga>},
};

}  // namespace

bool is_picture_name(const std::filesystem::path& name) {
  std::string ending = name.extension().string();
  for (char& c : ending) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return !ending.empty() && std::any_of(readable_formats.begin(), readable_formats.end(), [&](const auto& format) {
    return std::find(format.endings.begin(), format.endings.end(), ending) != format.endings.end();
  });
}

bool is_picture(ByteView head) {
  return std::any_of(readable_formats.begin(), readable_formats.end(),
                     [&](const auto& format) { return format.matches(head); });
}

StoredPicture read_stored(ByteView file) {
  if (file.empty()) throw bad_input("the picture file is empty");
  std::string names;
  for (const ReadableFormat& format : readable_formats) {
    if (format.matches(file)) return format.read(file);
    names.append(names.empty() ? "" : ", ").append(format.name);
  }
  throw bad_input("not a picture in a known format ({})", names);
}

StraightBitmap decode(ByteView file) {
  StoredPicture picture = read_stored(file);
  convert_to_srgb(picture.bitmap.pixels(), picture.profile);
  return upright(std::move(picture.bitmap), picture.orientation);
}

Picture decode_picture(ByteView file, const Digest& digest) {
  StraightBitmap bitmap = decode(file);
  const bool opaque = is_opaque(bitmap.pixels());
  return {premultiplied(std::move(bitmap)), digest, opaque};
}

}  // namespace offstage::image
