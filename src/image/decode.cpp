#include "image/decode.hpp"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "image/alpha.hpp"
#include "image/jpeg.hpp"
#include "image/png_chunks.hpp"
#include "image/png_reader.hpp"
#include "image/stb_formats.hpp"

namespace offstage::image {
namespace {

struct ReadableFormat {
  std::string_view name;
  bool (*matches)(ByteView file);
  StraightBitmap (*read)(ByteView file);
};

// TGA has no signature, so it comes last.
constexpr std::array readable_formats{
    ReadableFormat{"PNG", is_png, read_png}, ReadableFormat{"JPEG", is_jpeg, read_jpeg},
    ReadableFormat{"GIF", is_gif, read_gif}, ReadableFormat{"BMP", is_bmp, read_bmp},
    ReadableFormat{"TGA", is_tga, read_tga},
};

}  // namespace

StraightBitmap decode(ByteView file) {
  if (file.empty()) throw bad_input("the picture file is empty");
  std::string names;
  for (const ReadableFormat& format : readable_formats) {
    if (format.matches(file)) return format.read(file);
    names.append(names.empty() ? "" : ", ").append(format.name);
  }
  throw bad_input("not a picture in a known format ({})", names);
}

Picture decode_picture(ByteView file, const Digest& digest) {
  StraightBitmap bitmap = decode(file);
  const bool opaque = is_opaque(bitmap.pixels());
  return {premultiplied(std::move(bitmap)), digest, opaque};
}

}  // namespace offstage::image
