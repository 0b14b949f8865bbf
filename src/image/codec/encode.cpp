#include "image/codec/encode.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "image/alpha.hpp"
#include "image/codec/gif/gif_writer.hpp"
#include "image/codec/heif/avif.hpp"
#include "image/codec/jpeg/jpeg_writer.hpp"
#include "image/codec/movie/video_writer.hpp"
#include "image/codec/png/apng_writer.hpp"
#include "image/codec/png/png_writer.hpp"
#include "image/codec/samples.hpp"
#include "image/codec/stb_formats.hpp"
#include "image/codec/webp/webp_writer.hpp"

namespace offstage::image {
namespace {

/// What goes under a picture that is not opaque, premultiplied.
std::optional<Rgba8> matte_of(const EncodeOptions& options) {
  const bool needs_white = options.format == Format::jpeg || options.format == Format::mp4;
  if (!options.matte && !needs_white) return std::nullopt;
  const Color matte = options.matte.value_or(Color{});
  const double white = needs_white ? 1 - matte.alpha : 0;
  const auto level = [&](double value) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value * matte.alpha + white, 0.0, 1.0)));
  };
  return Rgba8{level(matte.red), level(matte.green), level(matte.blue), level(1)};
}

void copy_over_matte(const Bitmap& bitmap, std::optional<Rgba8> matte, Bitmap& matted) {
  matted.reshape(bitmap.size());
  for (int y = 0; y < bitmap.height(); ++y) {
    std::copy_n(bitmap.row(y).begin(), bitmap.width(), matted.row(y).begin());
    if (matte) underlay(matted.row(y), *matte);
  }
}

void check_frame_time(Format format, double seconds) {
  if (is_video(format)) return;
  if (format == Format::webp) {
    constexpr double longest_in_webp = 16'777;
    if (seconds <= longest_in_webp) return;
    throw bad_input("a frame time of {:g} seconds is over the limit of {} for a WebP", seconds, longest_in_webp);
  }
  const double longest = format == Format::gif ? max_delay_units / 100.0 : max_delay_units;
  if (seconds > longest) {
    throw bad_input("a frame time of {:g} seconds is over the limit of {} for {}", seconds, longest,
                    format == Format::gif ? "a GIF" : "an APNG");
  }
  if (format == Format::apng && seconds < 1.0 / max_delay_units) {
    throw bad_input("{:g} frames a second is over the limit of {} for an APNG", 1 / seconds, max_delay_units);
  }
}

}  // namespace

void check_encodable(Format format, PixelSize size, const FrameSlot& slot) {
  if (size.empty()) throw bad_input("a picture of {} x {} cannot be saved", size.width, size.height);
  if (format == Format::webp && std::max(size.width, size.height) > largest_webp_side) {
    throw bad_input("the picture is {} x {}, over the limit of {} pixels a side for a WebP", size.width, size.height,
                    largest_webp_side);
  }
  if (slot.count > 1) check_frame_time(format, slot.seconds);
}

bool has_opaque_matte(const EncodeOptions& options) { return matte_of(options).value_or(Rgba8{}).alpha == 255; }

MovieFrame movie_frame(const Bitmap& bitmap, const EncodeOptions& options) {
  Bitmap matted;
  copy_over_matte(bitmap, matte_of(options), matted);
  return options.format == Format::gif ? gif_frame(std::move(matted)) : MovieFrame{std::move(matted)};
}

struct Encoder::State {
  PngWriter png;
  JpegWriter jpeg;
  Bitmap matted;
  Bytes samples;
  Bytes file;

  ByteView write(const Bitmap& bitmap, bool opaque, const EncodeOptions& options) {
    const int channels = opaque && options.format != Format::rgba ? 3 : 4;
    if (options.format == Format::png) return png.write(bitmap, channels, options.compression, options.pool);
    if (options.format == Format::jpeg) return jpeg.write(bitmap, options.quality, options.jpeg_chroma());
    samples.resize(bitmap.pixels().size() * channels);
    to_samples(bitmap.pixels(), channels, samples.data());
    if (options.format == Format::rgba) return samples;
    file.clear();
    if (options.format == Format::webp) {
      write_webp(file, samples, bitmap.size(), channels, options);
    } else if (options.format == Format::avif) {
      write_avif(file, samples, bitmap.size(), channels, options);
    } else {
      (options.format == Format::bmp ? write_bmp : write_tga)(file, samples, bitmap.size(), channels);
    }
    return file;
  }
};

Encoder::Encoder() : state_(std::make_unique<State>()) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

ByteView Encoder::encode(const Bitmap& bitmap, const EncodeOptions& options, double seconds) {
  check_encodable(options.format, bitmap.size());
  if (is_animated(options.format)) {
    const MovieFrame only = movie_frame(bitmap, options);
    const MovieShape shape{bitmap.size(), is_opaque(only.bitmap.pixels()), true, seconds};
    Bytes file;
    const auto assembly = MovieAssembly::begin(
        options, shape, {}, [&](ByteView part) { file.insert(file.end(), part.begin(), part.end()); });
    assembly->add(encode_frame({.frame = &only, .slot = {.seconds = seconds}}, options), seconds);
    assembly->finish();
    return state_->file = std::move(file);
  }
  const bool opaque = options.is_known_opaque || is_opaque(bitmap.pixels());
  const std::optional<Rgba8> matte = matte_of(options);
  if (opaque || !matte) return state_->write(bitmap, opaque, options);

  Bitmap& matted = state_->matted;
  copy_over_matte(bitmap, matte, matted);
  return state_->write(matted, is_opaque(matted.pixels()), options);
}

ByteView Encoder::encode_frame(const FrameInMovie& movie, const EncodeOptions& options) {
  Bytes& file = state_->file;
  file.clear();
  if (options.format == Format::gif) {
    append_gif_frame(file, movie);
  } else if (is_video(options.format)) {
    write_video_frame(file, movie.frame->bitmap, options.format);
  } else if (options.format == Format::webp) {
    const Bitmap& bitmap = movie.frame->bitmap;
    check_encodable(options.format, bitmap.size(), movie.slot);
    if (movie.slot.count == 1) return state_->write(bitmap, is_opaque(bitmap.pixels()), options);
    write_webp_frame(file, movie, options);
  } else {
    const bool opaque = movie.slot.count == 1 ? is_opaque(movie.frame->bitmap.pixels()) : movie.is_opaque;
    append_apng_frame(file, movie, opaque ? 3 : 4, options.compression, state_->png);
  }
  return file;
}

}  // namespace offstage::image
