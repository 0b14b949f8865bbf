#include "image/codec/thumbnail.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/alpha.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/stored_picture.hpp"
#include "image/codec/unwrap.hpp"
#include "image/color/color_profile.hpp"
#include "image/resize.hpp"

namespace offstage::image {
namespace {

/// A JPEG's own reduction only averages, so Lanczos is left at least this much to do.
constexpr double min_lanczos_step = 1.5;
/// So few pixels are read in about a millisecond, and reducing further would only cost sharpness.
constexpr double cheap_pixels = 1 << 17;

/// `side` times `to` over `from`, with a half rounded up.
int scaled_side(std::int64_t side, std::int64_t to, std::int64_t from) {
  return static_cast<int>(std::max<std::int64_t>((2 * side * to + from) / (2 * from), 1));
}

/// The part of a picture that is shown, and the size that it takes.
struct Framing {
  Rect window;
  PixelSize size;
};

/// In the stored pixels' axes. A cut about the centre is the same however they are mirrored.
Framing framing_of(PixelSize stored, Orientation orientation, PixelSize box, Fit fit) {
  const PixelSize size = thumbnail_size(stored, orientation.turned(box), fit);
  const Rect whole = PixelRect::of(stored).rect();
  if (fit == Fit::contain) return {whole, size};
  const double width = std::min(whole.width(), whole.height() * size.width / size.height);
  const double height = std::min(whole.height(), whole.width() * size.height / size.width);
  return {Rect::of({(whole.width() - width) / 2, (whole.height() - height) / 2}, {width, height}), size};
}

ReducedPicture read_for_thumbnail(ByteView file, PixelSize box, Fit fit, const DecodeOptions& options) {
  if (is_jpeg(file) && !options.alpha_file) {
    return read_reduced_jpeg(file, [&](PixelSize stored, Orientation orientation) {
      const auto [window, size] = framing_of(stored, orientation, box, fit);
      const double step = std::min(window.width() / size.width, window.height() / size.height);
      return std::min(step / min_lanczos_step, std::sqrt(static_cast<double>(stored.area()) / cheap_pixels));
    });
  }
  StoredPicture picture = read_stored(file, options);
  const PixelSize size = picture.bitmap.size();
  if (std::max(size.width, size.height) > limits::thumbnail_source_side) {
    throw bad_input("the picture is {} x {}, over the limit of {} pixels a side for a thumbnail", size.width,
                    size.height, limits::thumbnail_source_side);
  }
  return {std::move(picture), size};
}

}  // namespace

PixelSize thumbnail_size(PixelSize source, PixelSize box, Fit fit) {
  if (source.empty() || box.empty()) throw std::invalid_argument("a thumbnail needs a source and a box");
  if (fit == Fit::cover) return box;
  if (source.width <= box.width && source.height <= box.height) return source;
  if (std::int64_t{source.width} * box.height >= std::int64_t{source.height} * box.width) {
    return {box.width, scaled_side(source.height, box.width, source.width)};
  }
  return {scaled_side(source.width, box.height, source.height), box.height};
}

Bitmap thumbnail(ByteView file, PixelSize box, Fit fit, const DecodeOptions& options, Warnings* warnings) {
  const Bytes inner = is_wrapped(file) ? unwrap(file, options) : Bytes{};
  auto [picture, full_size, reduction] = read_for_thumbnail(is_wrapped(file) ? inner : file, box, fit, options);
  const auto [window, size] = framing_of(full_size, picture.orientation, box, fit);
  const Rect reduced{window.left / reduction, window.top / reduction, window.right / reduction,
                     window.bottom / reduction};
  // Converting the few pixels of the result is quicker, but resizing keeps only 8 bits.
  if (picture.is_rounded && !picture.colors.empty()) straighten_to_srgb(picture, file, options);
  Bitmap small = resize_window(as_premultiplied(std::move(picture.bitmap), picture.alpha), reduced, size);
  if (!picture.colors.empty()) {
    StraightBitmap straight = unpremultiplied(std::move(small));
    convert_to_srgb(straight.pixels(), picture.colors, picture.warnings);
    small = premultiplied(std::move(straight));
  }
  if (warnings != nullptr) *warnings = std::move(picture.warnings);
  return upright(std::move(small), picture.orientation);
}

}  // namespace offstage::image
