#include "image/codec/signature.hpp"

#include "image/codec/gif/gif_reader.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/stb_formats.hpp"
#include "image/codec/webp/webp_reader.hpp"

namespace offstage::image {

bool has_signature(ByteView file) {
  // The headers that come before it are offstage's own, so their lengths are known.
  const auto has_word_at = [&](std::size_t offset) {
    return offset < file.size() && as_text(file).substr(offset).starts_with(signature_word);
  };
  if (is_png(file)) return has_word_at(41) && as_text(file).substr(37).starts_with(png_signature_chunk);
  if (is_jpeg(file)) return has_word_at(24) && file[21] == jpeg_signature_marker;
  if (is_gif(file)) return has_word_at(53) && as_text(file).substr(41).starts_with(gif_signature_application);
  return (is_webp(file) || is_bmp(file) || is_tga(file)) && as_text(file).ends_with(signature_word);
}

}  // namespace offstage::image
