#include "image/codec/jpeg/jpeg_writer.hpp"

#include <array>
#include <memory>
#include <new>
#include <vector>

#include "base/error.hpp"
#include "image/codec/jpeg/jpeg_errors.hpp"
#include "image/codec/signature.hpp"

namespace offstage::image {
namespace {

bool doubled(Bytes& buffer) noexcept {
  try {
    buffer.resize(2 * buffer.size());
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

/// Writes into the Bytes that `client_data` points to, which grow as needed.
jpeg_destination_mgr growing_destination(Bytes& buffer) {
  const auto grow = [](j_compress_ptr jpeg) -> boolean {
    Bytes& bytes = *static_cast<Bytes*>(jpeg->client_data);
    const std::size_t full = bytes.size();
    if (!doubled(bytes)) {
      jpeg->err->msg_code = JERR_OUT_OF_MEMORY;
      jpeg->err->error_exit(reinterpret_cast<j_common_ptr>(jpeg));
    }
    jpeg->dest->next_output_byte = &bytes[full];
    jpeg->dest->free_in_buffer = full;
    return TRUE;
  };
  const auto nothing = [](j_compress_ptr) {};
  return {buffer.data(), buffer.size(), nothing, grow, nothing};
}

}  // namespace

ByteView JpegWriter::write(const Bitmap& bitmap, int quality, Chroma chroma) {
  constexpr std::size_t first_bytes = std::size_t{1} << 16;
  if (buffer_.empty()) buffer_.resize(first_bytes);
  jpeg_destination_mgr destination = growing_destination(buffer_);
  std::vector<JSAMPROW> rows(bitmap.height());
  for (int y = 0; y < bitmap.height(); ++y) {
    // libjpeg only reads them.
    rows[y] = reinterpret_cast<JSAMPROW>(const_cast<Rgba8*>(bitmap.row(y).data()));  // NOLINT(*-const-cast)
  }

  constexpr std::array<std::uint8_t, jpeg_signature_bytes> blank{};
  JpegErrors errors;
  jpeg_compress_struct jpeg{};
  const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner(&jpeg, jpeg_destroy_compress);
  jpeg.err = &errors;
  jpeg.client_data = &buffer_;
  const bool succeeded = errors.attempt([&] {
    jpeg_create_compress(&jpeg);
    jpeg.dest = &destination;
    jpeg.image_width = bitmap.width();
    jpeg.image_height = bitmap.height();
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = chroma == Chroma::full ? 1 : 2;
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_marker(&jpeg, jpeg_signature_marker, blank.data(), blank.size());
    jpeg_write_scanlines(&jpeg, rows.data(), jpeg.image_height);
    jpeg_finish_compress(&jpeg);
  });
  if (!succeeded) throw machine_fault("cannot encode a JPEG: {}", errors.cause());
  const std::span file(buffer_.data(), destination.next_output_byte);
  sign_jpeg(file);
  return file;
}

}  // namespace offstage::image
