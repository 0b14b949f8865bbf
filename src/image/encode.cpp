#include "image/encode.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "image/alpha.hpp"
#include "image/jpeg.hpp"
#include "image/png_writer.hpp"
#include "image/stb_formats.hpp"

namespace offstage::image {
namespace {

/// What goes under a picture that is not opaque, premultiplied.
std::optional<Rgba8> matte_of(const EncodeOptions& options) {
  const bool needs_white = options.format == Format::jpeg;
  if (!options.matte && !needs_white) return std::nullopt;
  const Color matte = options.matte.value_or(Color{});
  const double white = needs_white ? 1 - matte.alpha : 0;
  const auto level = [&](double value) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value * matte.alpha + white, 0.0, 1.0)));
  };
  return Rgba8{level(matte.red), level(matte.green), level(matte.blue), level(1)};
}

}  // namespace

struct Encoder::State {
  PngWriter png;
  JpegWriter jpeg;
  Bitmap matted;
  Bytes samples;
  Bytes file;

  ByteView write(const Bitmap& bitmap, bool opaque, const EncodeOptions& options) {
    const int channels = opaque ? 3 : 4;
    if (options.format == Format::png) return png.write(bitmap, channels, options.compression);
    if (options.format == Format::jpeg) return jpeg.write(bitmap, options.quality);
    samples.resize(bitmap.pixels().size() * channels);
    to_samples(bitmap.pixels(), channels, samples.data());
    file.clear();
    (options.format == Format::bmp ? write_bmp : write_tga)(file, samples, bitmap.size(), channels);
    return file;
  }
};

Encoder::Encoder() : state_(std::make_unique<State>()) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

ByteView Encoder::encode(const Bitmap& bitmap, const EncodeOptions& options) {
  if (bitmap.size().empty()) throw bad_input("a picture of {} x {} cannot be saved", bitmap.width(), bitmap.height());
  const bool opaque = is_opaque(bitmap.pixels());
  const std::optional<Rgba8> matte = matte_of(options);
  if (opaque || !matte) return state_->write(bitmap, opaque, options);

  Bitmap& matted = state_->matted;
  matted.reshape(bitmap.size());
  for (int y = 0; y < bitmap.height(); ++y) {
    std::copy_n(bitmap.row(y).begin(), bitmap.width(), matted.row(y).begin());
    underlay(matted.row(y), *matte);
  }
  return state_->write(matted, is_opaque(matted.pixels()), options);
}

}  // namespace offstage::image
