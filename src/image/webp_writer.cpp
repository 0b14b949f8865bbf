#include "image/webp_writer.hpp"

#include <webp/encode.h>

#include <memory>

#include "base/error.hpp"
#include "base/shared_library.hpp"

namespace offstage::image {
namespace {

struct WebpEncoding {
  SharedLibrary library{"libwebp.so.7", "libwebp7"};
  OFFSTAGE_IMPORT(WebPEncodeRGB);
  OFFSTAGE_IMPORT(WebPEncodeRGBA);
  OFFSTAGE_IMPORT(WebPFree);
};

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
  file.insert(file.end(), bytes, bytes + count);
}

}  // namespace offstage::image
