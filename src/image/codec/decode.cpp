#include "image/codec/decode.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/foreign_file.hpp"
#include "image/alpha.hpp"
#include "image/codec/claimed_pixels.hpp"
#include "image/codec/game/texture_files.hpp"
#include "image/codec/gif/gif_reader.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/png/png_reader.hpp"
#include "image/codec/stb_formats.hpp"
#include "image/codec/thumbnail.hpp"
#include "image/codec/tiff/tiff_reader.hpp"
#include "image/codec/unwrap.hpp"
#include "image/codec/webp/webp_reader.hpp"
#include "image/color/color_profile.hpp"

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
    ReadableFormat{"GIF", {".gif"}, is_gif, read_gif},
    ReadableFormat{"TIFF", {".tif", ".tiff"}, is_tiff, read_tiff},
    ReadableFormat{"BMP", {".bmp"}, is_bmp, read_bmp},
    ReadableFormat{"PVR", {".pvr"}, is_pvr, read_pvr},
    ReadableFormat{"PKM", {".pkm"}, is_pkm, without_metadata<read_pkm>},
    ReadableFormat{"TGA", {".tga"}, is_tga, without_metadata<read_tga>},
};

StoredPicture read_known_format(ByteView file, const DecodeOptions& options) {
  if (file.empty()) throw bad_input("the picture file is empty");
  if (options.admit) options.admit(claimed_pixels(file));
  std::string names;
  for (const ReadableFormat& format : readable_formats) {
    if (format.matches(file)) return format.read(file);
    names.append(names.empty() ? "" : ", ").append(format.name);
  }
  if (const std::optional<ForeignKind> foreign = foreign_kind_of(file)) throw bad_input("{}", foreign->complaint());
  throw bad_input("not a picture in a known format ({})", names);
}

StoredPicture read_maybe_wrapped(ByteView file, const DecodeOptions& options) {
  return is_wrapped(file) ? read_known_format(unwrap(file, options), options) : read_known_format(file, options);
}

void take_alpha(StraightBitmap& bitmap, ByteView alpha_file, const DecodeOptions& options) {
  StraightBitmap alpha;
  try {
    alpha = read_maybe_wrapped(alpha_file, options).bitmap;
  } catch (const Error& error) {
    throw Error(error.fault(), fmt::format("in its @alpha file: {}", error.what()));
  }
  if (alpha.size() != bitmap.size()) {
    throw bad_input("its size is {} x {}, but its @alpha file's is {} x {}", bitmap.width(), bitmap.height(),
                    alpha.width(), alpha.height());
  }
  for (std::size_t i = 0; i < bitmap.pixels().size(); ++i) bitmap.pixels()[i].alpha = alpha.pixels()[i].red;
}

std::string lower_case_ending(const std::filesystem::path& name) {
  std::string ending = name.extension().string();
  for (char& c : ending) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return ending;
}

}  // namespace

bool is_picture_name(const std::filesystem::path& name) {
  std::string ending = lower_case_ending(name);
  if (ending == ".ccz" && !name.stem().has_extension()) return true;
  if (ending == ".ccz" || ending == ".gz") ending = lower_case_ending(name.stem());
  return !ending.empty() && std::any_of(readable_formats.begin(), readable_formats.end(), [&](const auto& format) {
    return std::find(format.endings.begin(), format.endings.end(), ending) != format.endings.end();
  });
}

bool is_picture(ByteView head) {
  return is_wrapped(head) || std::any_of(readable_formats.begin(), readable_formats.end(),
                                         [&](const auto& format) { return format.matches(head); });
}

Digest DecodeOptions::digest_with(const Digest& file) const {
  if (!premultiplied && !ccz_key && !alpha_file) return file;
  Hasher hasher;
  hasher.add(file).add(premultiplied.has_value()).add(premultiplied.value_or(false));
  hasher.add(alpha_file ? Digest::of(*alpha_file) : Digest{});
  if (ccz_key) {
    for (const std::uint32_t word : *ccz_key) hasher.add(word);
  }
  return hasher.digest();
}

StoredPicture read_stored(ByteView file, const DecodeOptions& options) {
  StoredPicture picture = read_maybe_wrapped(file, options);
  if (options.alpha_file) take_alpha(picture.bitmap, *options.alpha_file, options);
  if (options.premultiplied) picture.alpha = *options.premultiplied ? Alpha::premultiplied : Alpha::straight;
  return picture;
}

DeepPixels read_deep(ByteView file, const DecodeOptions& options) {
  const auto read = [](ByteView plain) { return is_png(plain) ? read_deep_png(plain) : read_deep_tiff(plain); };
  return is_wrapped(file) ? read(unwrap(file, options)) : read(file);
}

Bitmap as_premultiplied(StraightBitmap stored, Alpha alpha) {
  if (alpha == Alpha::straight) return premultiplied(std::move(stored));
  Bitmap bitmap(stored.size());
  std::ranges::copy(stored.pixels(), bitmap.pixels().begin());
  return bitmap;
}

bool straighten_to_srgb(StoredPicture& picture, ByteView file, const DecodeOptions& options) {
  const bool is_multiplied = std::exchange(picture.alpha, Alpha::straight) == Alpha::premultiplied;
  if (is_multiplied) unpremultiply(picture.bitmap.pixels());
  std::function<DeepPixels()> whole;
  if (picture.is_rounded && !is_multiplied) whole = [&] { return read_deep(file, options); };
  return convert_to_srgb(picture.bitmap.pixels(), std::exchange(picture.colors, {}), picture.warnings, whole);
}

StraightBitmap decode(ByteView file, const DecodeOptions& options, Warnings* warnings) {
  StoredPicture picture = read_stored(file, options);
  straighten_to_srgb(picture, file, options);
  if (warnings != nullptr) *warnings = std::move(picture.warnings);
  return upright(std::move(picture.bitmap), picture.orientation);
}

Picture decode_picture(ByteView file, const Digest& digest, const DecodeOptions& options) {
  StoredPicture picture = read_stored(file, options);
  if (!picture.colors.empty() && straighten_to_srgb(picture, file, options))
    picture.libraries.insert(SystemLibrary::little_cms);
  const bool opaque = is_opaque(picture.bitmap.pixels());
  return {upright(as_premultiplied(std::move(picture.bitmap), picture.alpha), picture.orientation),
          options.digest_with(digest), opaque, std::move(picture.warnings), std::move(picture.libraries)};
}

}  // namespace offstage::image
