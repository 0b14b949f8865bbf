#include "image/codec/decode.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/error.hpp"
#include "image/alpha.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/png/png_reader.hpp"
#include "image/codec/reel.hpp"
#include "image/codec/stored_picture.hpp"
#include "image/codec/tiff/tiff_reader.hpp"
#include "image/codec/unwrap.hpp"
#include "image/color/color_profile.hpp"

namespace offstage::image {
namespace {

StoredPicture read_maybe_wrapped(ByteView file, const DecodeOptions& options, Reading reading) {
  return is_wrapped(file) ? read_known_format(unwrap(file, options), reading) : read_known_format(file, reading);
}

void take_alpha(StoredPicture& picture, ByteView alpha_file, const DecodeOptions& options, Reading reading) {
  StoredPicture alpha;
  try {
    alpha = read_maybe_wrapped(alpha_file, options, reading);
  } catch (const Error& error) {
    throw Error(error.fault(), fmt::format("in its @alpha file: {}", error.what()));
  }
  if (alpha.size != picture.size) {
    throw bad_input("its size is {} x {}, but its @alpha file's is {} x {}", picture.size.width, picture.size.height,
                    alpha.size.width, alpha.size.height);
  }
  const std::span<Rgba8> pixels = picture.bitmap.pixels();
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i].alpha = alpha.bitmap.pixels()[i].red;
  picture.has_alpha = true;
  picture.max_reduction = 1;
}

StoredPicture read_in_srgb(ByteView file, const DecodeOptions& options, Reading reading) {
  StoredPicture picture = read_stored(file, options, reading);
  if (reading.is_header_only) picture.is_rounded = false;
  if (reading.is_header_only && picture.is_grey) picture.bitmap.pixels()[0] = {0, 0, 0, 255};
  if (!picture.colors.empty() && straighten_to_srgb(picture, file, options))
    picture.libraries.insert(SystemLibrary::little_cms);
  return picture;
}

Pixels ready_to_draw(StoredPicture picture) {
  const bool opaque = !picture.has_alpha || is_opaque(picture.bitmap.pixels());
  // An opaque pixel is the same either way.
  Bitmap bitmap = as_premultiplied(std::move(picture.bitmap), opaque ? Alpha::premultiplied : picture.alpha);
  return {upright(std::move(bitmap), picture.orientation), opaque};
}

}  // namespace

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

StoredPicture read_stored(ByteView file, const DecodeOptions& options, Reading reading) {
  StoredPicture picture = read_maybe_wrapped(file, options, reading);
  if (options.alpha_file) take_alpha(picture, *options.alpha_file, options, reading);
  if (options.premultiplied) picture.alpha = *options.premultiplied ? Alpha::premultiplied : Alpha::straight;
  return picture;
}

DeepPixels read_deep(ByteView file, const DecodeOptions& options) {
  const auto read = [](ByteView plain) { return is_png(plain) ? read_deep_png(plain) : read_deep_tiff(plain); };
  return is_wrapped(file) ? read(unwrap(file, options)) : read(file);
}

Bitmap as_premultiplied(StraightBitmap stored, Alpha alpha) {
  if (alpha == Alpha::straight) return premultiplied(std::move(stored));
  return relabelled(std::move(stored));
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

Pixels decode_pixels(ByteView file, const DecodeOptions& options, int reduction) {
  return ready_to_draw(read_in_srgb(file, options, {.reduction = reduction}));
}

Pixels frame_pixels(StoredPicture frame) {
  if (!frame.colors.empty()) straighten_to_srgb(frame, {}, {});
  return ready_to_draw(std::move(frame));
}

PictureHeader read_header(ByteView file, const Digest& digest, const DecodeOptions& options) {
  StoredPicture picture = read_in_srgb(file, options, {.is_header_only = true});
  // Only the pixels can tell whether a flaw is harmless, or an error, or none.
  if (!picture.warnings.empty()) picture = read_in_srgb(file, options, {.reduction = picture.max_reduction});
  return {{picture.orientation.turned(picture.size), options.digest_with(digest), picture.has_alpha,
           picture.max_reduction, std::move(picture.warnings), std::move(picture.libraries)},
          picture.orientation,
          picture.reel ? std::make_shared<const Timeline>(picture.reel->timeline()) : nullptr};
}

int reduction_for(PixelSize size, double step, int max) {
  // A decoder's own reduction only averages, so the filter that follows is left at least this much to do.
  constexpr double min_step_left = 4.0 / 3;
  // So few pixels are read in about a millisecond, and reducing further would only cost sharpness.
  constexpr double cheap_pixels = 1 << 17;
  const double worthwhile = std::min(step / min_step_left, std::sqrt(static_cast<double>(size.area()) / cheap_pixels));
  int reduction = 1;
  while (2 * reduction <= std::min<double>(worthwhile, max)) reduction *= 2;
  return reduction;
}

}  // namespace offstage::image
