#include "image/codec/formats.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/io/foreign_file.hpp"
#include "base/io/paths.hpp"
#include "image/codec/game/texture_files.hpp"
#include "image/codec/gif/gif_reader.hpp"
#include "image/codec/heif/avif.hpp"
#include "image/codec/heif/heic_reader.hpp"
#include "image/codec/heif/heif_container.hpp"
#include "image/codec/ico_reader.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/png/png_reader.hpp"
#include "image/codec/stb_formats.hpp"
#include "image/codec/stored_picture.hpp"
#include "image/codec/tiff/tiff_reader.hpp"
#include "image/codec/unwrap.hpp"
#include "image/codec/webp/webp_reader.hpp"
#include "image/svg/svg_source.hpp"

namespace offstage::image {
namespace {

struct ReadableFormat {
  std::string_view name;
  std::array<std::string_view, 4> endings;
  bool (*matches)(ByteView file);
  StoredPicture (*read)(ByteView file, Reading reading);
};

/// It may refer to other files, so only an assets::Library reads it.
StoredPicture refuse_svg_here(ByteView /*file*/, Reading /*reading*/) { throw bad_input("an SVG cannot be used here"); }

// TGA has no signature, so it comes last.
constexpr std::array readable_formats{
    ReadableFormat{"PNG", {".png", ".apng"}, is_png, read_png},
    ReadableFormat{"JPEG", {".jpg", ".jpeg", ".jpe", ".jfif"}, is_jpeg, read_jpeg},
    ReadableFormat{"WebP", {".webp"}, is_webp, read_webp},
    ReadableFormat{"AVIF", {".avif", ".avifs"}, is_avif, read_avif},
    ReadableFormat{"HEIC", {".heic", ".heif", ".hif"}, is_heic, read_heic},
    ReadableFormat{"GIF", {".gif"}, is_gif, read_gif},
    ReadableFormat{"TIFF", {".tif", ".tiff"}, is_tiff, read_tiff},
    ReadableFormat{"BMP", {".bmp"}, is_bmp, read_bmp},
    ReadableFormat{"ICO", {".ico", ".cur"}, is_ico, read_ico},
    ReadableFormat{"PVR", {".pvr"}, is_pvr, read_pvr},
    ReadableFormat{"PKM", {".pkm"}, is_pkm, read_pkm},
    ReadableFormat{"SVG", {".svg", ".svgz"}, is_svg, refuse_svg_here},
    ReadableFormat{"TGA", {".tga"}, is_tga, read_tga},
};

}  // namespace

StoredPicture read_known_format(ByteView file, Reading reading) {
  if (file.empty()) throw bad_input("the picture file is empty");
  std::string names;
  for (const ReadableFormat& format : readable_formats) {
    if (format.matches(file)) return format.read(file, reading);
    names.append(names.empty() ? "" : ", ").append(format.name);
  }
  if (const std::optional<ForeignKind> foreign = foreign_kind_of(file)) throw bad_input("{}", foreign->complaint());
  throw bad_input("not a picture in a known format ({})", names);
}

bool is_picture_name(const std::filesystem::path& name) {
  std::string ending = ending_of(name);
  if (ending == ".ccz" && !name.stem().has_extension()) return true;
  if (ending == ".ccz" || ending == ".gz") ending = ending_of(name.stem());
  return !ending.empty() && std::any_of(readable_formats.begin(), readable_formats.end(), [&](const auto& format) {
    return std::find(format.endings.begin(), format.endings.end(), ending) != format.endings.end();
  });
}

bool is_picture(ByteView head) {
  return is_wrapped(head) || std::any_of(readable_formats.begin(), readable_formats.end(),
                                         [&](const auto& format) { return format.matches(head); });
}

bool may_be_animation(ByteView head) {
  if (!is_png(head)) return is_gif(head) || is_webp(head) || is_wrapped(head);
  // Other chunks may hold any text, so only the pixels' usual place tells.
  constexpr std::size_t second_type = 37;
  return !as_text(head).substr(std::min(second_type, head.size())).starts_with("IDAT");
}

bool is_bitmap_file(ByteView file) {
  const auto* const format = std::ranges::find_if(readable_formats, [&](const auto& one) { return one.matches(file); });
  return !is_wrapped(file) && format != readable_formats.end() && format->name != "SVG" && format->name != "PKM";
}

}  // namespace offstage::image
