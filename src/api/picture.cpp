#include "offstage/picture.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "api/access.hpp"
#include "api/guard.hpp"
#include "assets/pictures/picture.hpp"
#include "assets/pictures/svg_picture.hpp"
#include "base/io/files.hpp"
#include "base/limits.hpp"
#include "image/alpha.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/encode.hpp"
#include "image/svg/svg_source.hpp"
#include "jobs/plan/output_pattern.hpp"

namespace offstage {
namespace {

image::EncodeOptions encoding_of(std::string_view name, const SaveOptions& options) {
  api::check_range("quality", options.quality, 1, 100);
  std::optional<image::Chroma> chroma;
  if (options.chroma == 444) chroma = image::Chroma::full;
  if (options.chroma == 420) chroma = image::Chroma::quarter;
  if (!chroma && options.chroma != 0) throw bad_input("chroma is {}; expected 444 or 420", options.chroma);
  return {.format = jobs::format_of(name),
          .quality = options.quality,
          .matte = options.matte.empty() ? std::nullopt : std::optional(parse_color(options.matte)),
          .compression = options.small ? image::Compression::small : image::Compression::fast,
          .chroma = chroma,
          .is_lossless = options.lossless};
}

image::StraightBitmap decoded(ByteView file, const std::filesystem::path& path, image::Warnings& warnings) {
  if (!image::is_svg(file)) return image::decode(file, {}, &warnings);
  return assets::svg_pixels(file, path, {.root = path.empty() ? ReadRoot({}, {}) : ReadRoot({}, {&path, 1})}, warnings);
}

}  // namespace

/// The pixels stay as they came, since neither kind of alpha holds all that the other can.
struct Picture::State {
  State(image::Bitmap bitmap, double seconds)
      : size(bitmap.size()), drawn(std::move(bitmap)), slot{.seconds = seconds} {}
  explicit State(image::StraightBitmap bitmap) : size(bitmap.size()), straight_(std::move(bitmap)) {}

  const image::StraightBitmap& straight() {
    const std::lock_guard lock(mutex_);
    if (!straight_) straight_ = image::unpremultiplied(drawn.copy());
    return *straight_;
  }

  bool is_drawn() const { return !drawn.size().empty(); }

  ByteView encode(image::Encoder& encoder, const image::EncodeOptions& options) {
    if (!is_drawn()) return encoder.encode(image::premultiplied(straight().copy()), options);
    return encoder.encode(drawn, options, slot.seconds);
  }

  PixelSize size;
  image::Bitmap drawn;
  image::FrameSlot slot;
  std::vector<Diagnostic> warnings;

 private:
  std::mutex mutex_;  ///< Guards what follows, until it is set.
  std::optional<image::StraightBitmap> straight_;
};

Picture api::Access::handle(image::Bitmap bitmap, double seconds) {
  return Picture(Handle(std::make_shared<Picture::State>(std::move(bitmap), seconds)));
}

Picture api::Access::handle(image::StraightBitmap bitmap) {
  return Picture(Handle(std::make_shared<Picture::State>(std::move(bitmap))));
}

const image::StraightBitmap& api::Access::inside(const Picture& picture) { return picture.state_->straight(); }

Picture Picture::load(const std::filesystem::path& file) {
  try {
    image::Warnings warnings;
    Picture picture = api::Access::handle(decoded(read_file(file), file, warnings));
    picture.state_->warnings = assets::picture_warnings(file, warnings);
    return picture;
  } catch (...) {
    throw api::in_library_terms(jobs::current_error()).at({.file = file.string()});
  }
}

Picture Picture::decode(std::span<const std::uint8_t> file) {
  return api::guarded([&] {
    image::Warnings warnings;
    Picture picture = api::Access::handle(decoded(file, {}, warnings));
    picture.state_->warnings = assets::picture_warnings({}, warnings);
    return picture;
  });
}

Picture Picture::from_pixels(int width, int height, std::span<const std::uint8_t> pixels) {
  return api::guarded([&] {
    api::check_range("width", width, 1, limits::side);
    api::check_range("height", height, 1, limits::side);
    const PixelSize size{width, height};
    if (std::ssize(pixels) != 4 * size.area()) {
      throw bad_input("{} x {} pixels take {} bytes, and there are {}", width, height, 4 * size.area(), pixels.size());
    }
    image::StraightBitmap bitmap(size);
    std::memcpy(bitmap.pixels().data(), pixels.data(), pixels.size());
    return api::Access::handle(std::move(bitmap));
  });
}

const std::vector<Diagnostic>& Picture::warnings() const { return state_->warnings; }

int Picture::width() const { return state_->size.width; }
int Picture::height() const { return state_->size.height; }

std::span<const std::uint8_t> Picture::pixels() const {
  const std::span<const image::Rgba8> all = api::guarded([&] { return state_->straight().pixels(); });
  return {reinterpret_cast<const std::uint8_t*>(all.data()), all.size_bytes()};
}

std::array<std::uint8_t, 4> Picture::pixel(int x, int y) const {
  if (x < 0 || y < 0 || x >= width() || y >= height()) {
    throw bad_input("the pixel {},{} is outside the picture, which is {} x {}", x, y, width(), height());
  }
  const auto column = static_cast<std::size_t>(x);
  image::Rgba8 one = state_->is_drawn() ? state_->drawn.row(y)[column] : state_->straight().row(y)[column];
  if (state_->is_drawn()) image::unpremultiply({&one, 1});
  return {one.red, one.green, one.blue, one.alpha};
}

void Picture::save(const std::filesystem::path& file, const SaveOptions& options) const {
  api::guarded([&] {
    image::Encoder encoder;
    write_file(file, state_->encode(encoder, encoding_of(file.native(), options)));
  });
}

std::vector<std::uint8_t> Picture::encode(std::string_view format, const SaveOptions& options) const {
  return api::guarded([&] {
    image::Encoder encoder;
    const ByteView file = state_->encode(encoder, encoding_of(fmt::format(".{}", format), options));
    return std::vector<std::uint8_t>(file.begin(), file.end());
  });
}

}  // namespace offstage
