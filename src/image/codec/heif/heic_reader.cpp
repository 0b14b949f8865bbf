#include "image/codec/heif/heic_reader.hpp"

#include <libheif/heif.h>

#include <cstring>
#include <memory>
#include <new>

#include "base/strings/spelling.hpp"
#include "base/system/shared_library.hpp"
#include "image/alpha.hpp"
#include "image/codec/heif/heif_container.hpp"
#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

struct Libheif {
  SharedLibrary library{"libheif.so.1", "libheif1"};
  OFFSTAGE_IMPORT(heif_init);
  OFFSTAGE_IMPORT(heif_have_decoder_for_format);
  OFFSTAGE_IMPORT(heif_context_alloc);
  OFFSTAGE_IMPORT(heif_context_free);
  OFFSTAGE_IMPORT(heif_context_read_from_memory_without_copy);
  OFFSTAGE_IMPORT(heif_context_get_primary_image_handle);
  OFFSTAGE_IMPORT(heif_context_get_number_of_top_level_images);
  OFFSTAGE_IMPORT(heif_image_handle_release);
  OFFSTAGE_IMPORT(heif_image_handle_get_width);
  OFFSTAGE_IMPORT(heif_image_handle_get_height);
  OFFSTAGE_IMPORT(heif_image_handle_get_ispe_width);
  OFFSTAGE_IMPORT(heif_image_handle_get_ispe_height);
  OFFSTAGE_IMPORT(heif_image_handle_has_alpha_channel);
  OFFSTAGE_IMPORT(heif_image_handle_is_premultiplied_alpha);
  OFFSTAGE_IMPORT(heif_image_handle_get_raw_color_profile_size);
  OFFSTAGE_IMPORT(heif_image_handle_get_raw_color_profile);
  OFFSTAGE_IMPORT(heif_image_handle_get_nclx_color_profile);
  OFFSTAGE_IMPORT(heif_nclx_color_profile_free);
  OFFSTAGE_IMPORT(heif_decode_image);
  OFFSTAGE_IMPORT(heif_image_release);
  OFFSTAGE_IMPORT(heif_image_get_width);
  OFFSTAGE_IMPORT(heif_image_get_height);
  OFFSTAGE_IMPORT(heif_image_get_plane_readonly);

  Libheif() {
    // It loads the plug-ins. One that fails matters only if it is HEVC's.
    heif_init(nullptr);
    if (heif_have_decoder_for_format(heif_compression_HEVC) == 0) {
      throw machine_fault("libheif has no HEVC decoder; install the package libheif-plugin-libde265");
    }
  }
};

const Libheif& libheif() {
  static const Libheif functions;
  return functions;
}

void check_heic_step(const heif_error& error) {
  if (error.code == heif_error_Ok) return;
  if (error.subcode == heif_suberror_Security_limit_exceeded) {
    throw bad_input("the HEIC file is over a limit of libheif: {}", error.message);
  }
  if (error.code == heif_error_Memory_allocation_error) throw std::bad_alloc();
  throw bad_input("the HEIC file is damaged, or of a kind that cannot be read: {}", trimmed(error.message));
}

ColorTags heic_colors(const heif_image_handle* handle, Warnings& warnings) {
  ColorTags tags{Bytes(libheif().heif_image_handle_get_raw_color_profile_size(handle))};
  if (!tags.profile.empty()) {
    check_heic_step(libheif().heif_image_handle_get_raw_color_profile(handle, tags.profile.data()));
    return tags;
  }
  heif_color_profile_nclx* coded = nullptr;
  if (libheif().heif_image_handle_get_nclx_color_profile(handle, &coded).code != heif_error_Ok) return tags;
  const std::unique_ptr<heif_color_profile_nclx, void (*)(heif_color_profile_nclx*)> owner(
      coded, libheif().heif_nclx_color_profile_free);
  tags.space = heif_color_space(coded->color_primaries, coded->transfer_characteristics, warnings);
  return tags;
}

StraightBitmap decode_heic(const heif_image_handle* handle, PixelSize size) {
  heif_image* image = nullptr;
  const heif_error error =
      libheif().heif_decode_image(handle, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGBA, nullptr);
  const std::unique_ptr<heif_image, void (*)(const heif_image*)> owner(image, libheif().heif_image_release);
  check_heic_step(error);
  int stride = 0;
  const std::uint8_t* const rows = libheif().heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride);
  if (rows == nullptr || libheif().heif_image_get_width(image, heif_channel_interleaved) != size.width ||
      libheif().heif_image_get_height(image, heif_channel_interleaved) != size.height) {
    throw damaged("HEIC", "its pixels are not of the size that its header gives");
  }
  StraightBitmap bitmap(size);
  for (int y = 0; y < size.height; ++y) {
    std::memcpy(bitmap.row(y).data(), rows + static_cast<std::ptrdiff_t>(y) * stride, bitmap.row(y).size_bytes());
  }
  // Compression leaves some colours above their alpha, which this mends.
  if (libheif().heif_image_handle_is_premultiplied_alpha(handle) != 0) unpremultiply(bitmap.pixels());
  return bitmap;
}

}  // namespace

StoredPicture read_heic(ByteView file, Reading reading) {
  check_heif_is_whole("HEIC", file);
  const Libheif& heif = libheif();
  const std::unique_ptr<heif_context, void (*)(heif_context*)> context(heif.heif_context_alloc(),
                                                                       heif.heif_context_free);
  check_heic_step(heif.heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr));
  heif_image_handle* handle = nullptr;
  check_heic_step(heif.heif_context_get_primary_image_handle(context.get(), &handle));
  const std::unique_ptr<heif_image_handle, void (*)(const heif_image_handle*)> owner(handle,
                                                                                     heif.heif_image_handle_release);
  // What is decoded before it is cropped must fit too.
  checked_size("HEIC", heif.heif_image_handle_get_ispe_width(handle), heif.heif_image_handle_get_ispe_height(handle));
  const PixelSize size =
      checked_size("HEIC", heif.heif_image_handle_get_width(handle), heif.heif_image_handle_get_height(handle));
  StoredPicture picture{.size = size,
                        .bitmap = reading.is_header_only ? reading.bitmap(size) : decode_heic(handle, size),
                        .has_alpha = heif.heif_image_handle_has_alpha_channel(handle) != 0,
                        .has_more_frames = heif.heif_context_get_number_of_top_level_images(context.get()) > 1,
                        .libraries = {SystemLibrary::libheif}};
  picture.colors = heic_colors(handle, picture.warnings);
  return picture;
}

}  // namespace offstage::image
