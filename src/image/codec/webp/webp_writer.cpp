#include "image/codec/webp/webp_writer.hpp"

#include <webp/encode.h>

#include <array>
#include <memory>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/signature.hpp"

namespace offstage::image {
namespace {

struct WebpEncoding {
  SharedLibrary library{"libwebp.so.7", "libwebp7"};
  OFFSTAGE_IMPORT(WebPEncodeRGB);
  OFFSTAGE_IMPORT(WebPEncodeRGBA);
  OFFSTAGE_IMPORT(WebPFree);
};

/// `data` has an even size, and so needs no padding.
void append_webp_chunk(Bytes& file, std::string_view name, ByteView data) {
  file.insert(file.end(), name.begin(), name.end());
  file.resize(file.size() + 4);
  set_little_endian(std::span(file).last(4), data.size());
  file.insert(file.end(), data.begin(), data.end());
}

void copy_signed_webp(Bytes& file, ByteView plain, PixelSize size) {
  constexpr std::size_t riff_header_bytes = 12;
  const ByteView chunks = plain.subspan(riff_header_bytes);
  file.assign(plain.begin(), chunks.begin());
  // Only an extended file may have further chunks.
  if (!as_text(chunks).starts_with("VP8X")) {
    std::array<std::uint8_t, 10> canvas{};
    set_little_endian(std::span(canvas).subspan(4, 3), size.width - 1);
    set_little_endian(std::span(canvas).subspan(7, 3), size.height - 1);
    append_webp_chunk(file, "VP8X", canvas);
  }
  file.insert(file.end(), chunks.begin(), chunks.end());
  append_webp_chunk(file, webp_signature_chunk, as_bytes(signature_word));
  set_little_endian(std::span(file).subspan(4, 4), file.size() - 8);
}

}  // namespace

void write_webp(Bytes& file, ByteView samples, PixelSize size, int channels, int quality) {
  static const WebpEncoding webp;
  std::uint8_t* bytes = nullptr;
  const std::size_t count = (channels == 3 ? webp.WebPEncodeRGB : webp.WebPEncodeRGBA)(
      samples.data(), size.width, size.height, size.width * channels, static_cast<float>(quality), &bytes);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, webp.WebPFree);
  if (count == 0) {
    throw machine_fault("cannot encode a WebP of {} x {}: out of memory, or too much detail for the format", size.width,
                        size.height);
  }
  copy_signed_webp(file, {bytes, count}, size);
}

}  // namespace offstage::image
