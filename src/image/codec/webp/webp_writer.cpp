#include "image/codec/webp/webp_writer.hpp"

#include <webp/encode.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "base/error.hpp"
#include "base/io/spool.hpp"
#include "base/system/shared_library.hpp"
#include "image/alpha.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/samples.hpp"
#include "image/codec/signature.hpp"

namespace offstage::image {
namespace {

struct WebpEncoding {
  SharedLibrary library{"libwebp.so.7", "libwebp7"};
  OFFSTAGE_IMPORT(WebPEncodeRGB);
  OFFSTAGE_IMPORT(WebPEncodeRGBA);
  OFFSTAGE_IMPORT(WebPEncodeLosslessRGB);
  OFFSTAGE_IMPORT(WebPEncodeLosslessRGBA);
  OFFSTAGE_IMPORT(WebPFree);
  OFFSTAGE_IMPORT(WebPConfigInitInternal);
  OFFSTAGE_IMPORT(WebPPictureInitInternal);
  OFFSTAGE_IMPORT(WebPPictureImportRGBA);
  OFFSTAGE_IMPORT(WebPPictureFree);
  OFFSTAGE_IMPORT(WebPMemoryWrite);
  OFFSTAGE_IMPORT(WebPEncode);
};

/// `data` has an even size, and so needs no padding.
void append_webp_chunk(Bytes& file, std::string_view name, ByteView data) {
  file.insert(file.end(), name.begin(), name.end());
  file.resize(file.size() + 4);
  set_little_endian(std::span(file).last(4), data.size());
  file.insert(file.end(), data.begin(), data.end());
}

constexpr unsigned webp_animation_flag = 0x02;
constexpr unsigned webp_alpha_flag = 0x10;
constexpr std::size_t webp_frame_header_bytes = 16;

/// The start of an extended file, which alone may have further chunks. Its size is left blank.
Bytes webp_header(PixelSize size, unsigned flags) {
  const ByteView riff = as_bytes("RIFF....WEBP");
  Bytes header(riff.begin(), riff.end());
  std::array<std::uint8_t, 10> canvas{static_cast<std::uint8_t>(flags)};
  set_little_endian(std::span(canvas).subspan(4, 3), size.width - 1);
  set_little_endian(std::span(canvas).subspan(7, 3), size.height - 1);
  append_webp_chunk(header, "VP8X", canvas);
  return header;
}

/// Only the chunks that hold pixels.
void append_webp_pixels(Bytes& file, ByteView samples, PixelSize size, int channels, const EncodeOptions& options) {
  static const WebpEncoding webp;
  std::uint8_t* bytes = nullptr;
  const int stride = size.width * channels;
  const auto lossless = channels == 3 ? webp.WebPEncodeLosslessRGB : webp.WebPEncodeLosslessRGBA;
  const auto lossy = channels == 3 ? webp.WebPEncodeRGB : webp.WebPEncodeRGBA;
  const std::size_t count = options.is_lossless ? lossless(samples.data(), size.width, size.height, stride, &bytes)
                                                : lossy(samples.data(), size.width, size.height, stride,
                                                        static_cast<float>(options.quality), &bytes);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, webp.WebPFree);
  if (count == 0) {
    throw machine_fault("cannot encode a WebP of {} x {}: out of memory, or too much detail for the format", size.width,
                        size.height);
  }
  ByteView chunks = ByteView(bytes, count).subspan(12);
  if (as_text(chunks).starts_with("VP8X")) chunks = chunks.subspan(18);
  file.insert(file.end(), chunks.begin(), chunks.end());
}

bool webp_pixels_have_alpha(ByteView chunks) {
  return as_text(chunks).starts_with("ALPH") || (as_text(chunks).starts_with("VP8L") && (chunks[12] & 0x10U) != 0);
}

/// The header gives the file's size and says whether any frame has alpha, so the frames wait until the last.
class WebpAssembly final : public MovieAssembly {
 public:
  WebpAssembly(const MovieShape& shape, const std::filesystem::path& folder, Write write)
      : size_(shape.size), write_(std::move(write)), body_(folder) {
    std::array<std::uint8_t, 6> background_and_plays{};
    set_little_endian(std::span(background_and_plays).last(2), std::min(shape.plays, 0xFFFF));
    append_webp_chunk(chunk_, "ANIM", background_and_plays);
    keep_chunk();
  }

  void add(ByteView part, double seconds) override {
    if (webp_pixels_have_alpha(part.subspan(webp_frame_header_bytes))) flags_ |= webp_alpha_flag;
    append_webp_chunk(chunk_, "ANMF", part);
    // Each frame ends at the millisecond nearest to its true end, so errors do not add up.
    const std::int64_t start = std::llround(1000 * elapsed_);
    elapsed_ += seconds;
    set_little_endian(std::span(chunk_).subspan(20, 3), std::llround(1000 * elapsed_) - start);
    keep_chunk();
  }

  void finish() override {
    append_webp_chunk(chunk_, webp_signature_chunk, as_bytes(signature_word));
    keep_chunk();
    Bytes header = webp_header(size_, flags_);
    set_little_endian(std::span(header).subspan(4, 4), header.size() - 8 + body_bytes_);
    write_(header);
    body_.read(write_);
  }

 private:
  void keep_chunk() {
    constexpr std::size_t max_bytes = 4'294'967'000;
    body_bytes_ += chunk_.size();
    if (body_bytes_ > max_bytes) throw bad_input("the file is over the limit of {} bytes for a WebP", max_bytes);
    body_.append(chunk_);
    chunk_.clear();
  }

  PixelSize size_;
  Write write_;
  Spool body_;
  std::size_t body_bytes_ = 0;
  Bytes chunk_;
  unsigned flags_ = webp_animation_flag;
  double elapsed_ = 0;
};

}  // namespace

void write_webp(Bytes& file, ByteView samples, PixelSize size, int channels, const EncodeOptions& options) {
  file = webp_header(size, channels == 4 ? webp_alpha_flag : 0);
  append_webp_pixels(file, samples, size, channels, options);
  append_webp_chunk(file, webp_signature_chunk, as_bytes(signature_word));
  set_little_endian(std::span(file).subspan(4, 4), file.size() - 8);
}

Bytes quick_lossless_webp(const StraightBitmap& bitmap) {
  static const WebpEncoding webp;
  WebPConfig config{};
  WebPPicture picture{};
  WebPMemoryWriter written{};
  const bool is_ready = webp.WebPConfigInitInternal(&config, WEBP_PRESET_DEFAULT, 0, WEBP_ENCODER_ABI_VERSION) != 0 &&
                        webp.WebPPictureInitInternal(&picture, WEBP_ENCODER_ABI_VERSION) != 0;
  config.lossless = 1;
  config.method = 1;
  picture.use_argb = 1;
  picture.width = bitmap.width();
  picture.height = bitmap.height();
  picture.writer = webp.WebPMemoryWrite;
  picture.custom_ptr = &written;
  const std::uint8_t* const samples = raw_bytes(bitmap.pixels()).data();
  const bool is_done = is_ready && webp.WebPPictureImportRGBA(&picture, samples, bitmap.width() * 4) != 0 &&
                       webp.WebPEncode(&config, &picture) != 0;
  webp.WebPPictureFree(&picture);
  const std::unique_ptr<void, void (*)(void*)> owner(written.mem, webp.WebPFree);
  if (!is_done) throw machine_fault("cannot encode a WebP of {} x {}", bitmap.width(), bitmap.height());
  const ByteView file(written.mem, written.size);
  return {file.begin(), file.end()};
}

void write_webp_frame(Bytes& part, const FrameInMovie& movie, const EncodeOptions& options) {
  const Bitmap& bitmap = movie.frame->bitmap;
  PixelRect area = movie.before != nullptr ? changed_area(movie.before->bitmap, bitmap) : PixelRect::of(bitmap.size());
  // A frame starts at even coordinates.
  area = {area.x / 2 * 2, area.y / 2 * 2, area.width + area.x % 2, area.height + area.y % 2};
  const Bitmap changed = bitmap.cropped(area);
  const int channels = is_opaque(changed.pixels()) ? 3 : 4;
  Bytes samples(changed.pixels().size() * channels);
  to_samples(changed.pixels(), channels, samples.data());

  part.resize(webp_frame_header_bytes);
  std::size_t at = 0;
  for (const int number : {area.x / 2, area.y / 2, area.width - 1, area.height - 1}) {
    set_little_endian(std::span(part).subspan(at, 3), number);
    at += 3;
  }
  constexpr std::uint8_t replace_and_keep = 0x02;
  part.back() = replace_and_keep;
  append_webp_pixels(part, samples, area.size(), channels, options);
}

std::unique_ptr<MovieAssembly> begin_webp(const MovieShape& shape, const std::filesystem::path& folder,
                                          MovieAssembly::Write write) {
  return std::make_unique<WebpAssembly>(shape, folder, std::move(write));
}

}  // namespace offstage::image
