#include "image/codec/heif/avif.hpp"

#include <avif/avif.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <utility>

#include "base/system/shared_library.hpp"
#include "image/codec/heif/heif_container.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/signature.hpp"

namespace offstage::image {
namespace {

constexpr const char* avif_soname = "libavif.so." OFFSTAGE_AVIF_ABI;
constexpr const char* avif_package = "libavif" OFFSTAGE_AVIF_ABI;

struct Libavif {
  SharedLibrary library{avif_soname, avif_package};
  OFFSTAGE_IMPORT(avifResultToString);
  OFFSTAGE_IMPORT(avifDecoderCreate);
  OFFSTAGE_IMPORT(avifDecoderDestroy);
  OFFSTAGE_IMPORT(avifDecoderSetIOMemory);
  OFFSTAGE_IMPORT(avifDecoderParse);
  OFFSTAGE_IMPORT(avifDecoderNextImage);
  OFFSTAGE_IMPORT(avifCropRectConvertCleanApertureBox);
  OFFSTAGE_IMPORT(avifRGBImageSetDefaults);
  OFFSTAGE_IMPORT(avifImageYUVToRGB);
  OFFSTAGE_IMPORT(avifImageRGBToYUV);
  OFFSTAGE_IMPORT(avifImageCreate);
  OFFSTAGE_IMPORT(avifImageDestroy);
  OFFSTAGE_IMPORT(avifEncoderCreate);
  OFFSTAGE_IMPORT(avifEncoderDestroy);
  OFFSTAGE_IMPORT(avifEncoderWrite);
  OFFSTAGE_IMPORT(avifRWDataFree);
};

const Libavif& libavif() {
  static const Libavif functions;
  return functions;
}

template <class Object>
std::unique_ptr<Object, void (*)(Object*)> owned_by_us(Object* object, void (*destroy)(Object*)) {
  if (object == nullptr) throw std::bad_alloc();
  return {object, destroy};
}

std::string_view avif_cause(avifResult result, const avifDiagnostics& details) {
  if (result == AVIF_RESULT_OUT_OF_MEMORY) throw std::bad_alloc();
  if (result == AVIF_RESULT_NO_CODEC_AVAILABLE) {
    throw machine_fault("{} has no AV1 codec for this; install the package {}", avif_soname, avif_package);
  }
  const std::string_view text = std::data(details.error);
  return text.empty() ? libavif().avifResultToString(result) : text;
}

void check_avif_step(avifResult result, const avifDecoder& decoder) {
  if (result == AVIF_RESULT_OK) return;
  if (result == AVIF_RESULT_TRUNCATED_DATA) throw cut_off("AVIF");
  const std::string_view cause = avif_cause(result, decoder.diag);
  if (cause.find("dimensions are too large") != std::string_view::npos) {
    throw bad_input("the AVIF picture is over the limit of {} pixels: {}", decoder.imageSizeLimit, cause);
  }
  throw bad_input("the AVIF file is damaged, or of a kind that cannot be read: {}", cause);
}

/// Quarter turns anticlockwise, and then a mirror.
Orientation avif_orientation(const avifImage& image) {
  constexpr std::array<std::uint32_t, 4> exif_numbers{1, 8, 3, 6};
  const unsigned turns = (image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle % 4U : 0;
  Orientation orientation = Orientation::numbered(exif_numbers.at(turns));
  if ((image.transformFlags & AVIF_TRANSFORM_IMIR) != 0) {
    const auto [swaps_left_and_right] = image.imir;  // Its name differs between versions.
    bool& mirrors =
        (swaps_left_and_right != 0) != orientation.transposes ? orientation.mirrors_x : orientation.mirrors_y;
    mirrors = !mirrors;
  }
  return orientation;
}

PixelRect avif_crop(const avifImage& image, PixelSize whole, Warnings& warnings) {
  if ((image.transformFlags & AVIF_TRANSFORM_CLAP) == 0) return PixelRect::of(whole);
  avifCropRect crop{};
  avifDiagnostics details{};
  // It is cut out of RGB, so it may start at any pixel.
  if (libavif().avifCropRectConvertCleanApertureBox(&crop, &image.clap, image.width, image.height,
                                                    AVIF_PIXEL_FORMAT_YUV444, &details) == AVIF_FALSE) {
    warnings.emplace_back("its crop is damaged, so the whole picture is shown");
    return PixelRect::of(whole);
  }
  return {static_cast<int>(crop.x), static_cast<int>(crop.y), static_cast<int>(crop.width),
          static_cast<int>(crop.height)};
}

StraightBitmap decode_avif(avifDecoder& decoder, PixelSize whole, PixelRect crop) {
  check_avif_step(libavif().avifDecoderNextImage(&decoder), decoder);
  if (checked_size("AVIF", decoder.image->width, decoder.image->height) != whole) {
    throw damaged("AVIF", "its pixels are not of the size that its header gives");
  }
  StraightBitmap bitmap(whole);
  avifRGBImage rgb{};
  libavif().avifRGBImageSetDefaults(&rgb, decoder.image);
  rgb.depth = 8;
  rgb.pixels = reinterpret_cast<std::uint8_t*>(bitmap.pixels().data());
  rgb.rowBytes = 4 * rgb.width;
  check_avif_step(libavif().avifImageYUVToRGB(decoder.image, &rgb), decoder);
  if (crop.size() == whole) return bitmap;
  return bitmap.cropped(crop);
}

void set_avif_quality(avifEncoder& encoder, int quality) {
#if AVIF_VERSION_MAJOR >= 1
  encoder.quality = quality;
  encoder.qualityAlpha = AVIF_QUALITY_LOSSLESS;
#else
  // As later versions reckon it.
  encoder.minQuantizer = encoder.maxQuantizer = ((100 - quality) * AVIF_QUANTIZER_WORST_QUALITY + 50) / 100;
  encoder.minQuantizerAlpha = encoder.maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
#endif
}

}  // namespace

StoredPicture read_avif(ByteView file, Reading reading) {
  check_heif_is_whole("AVIF", file);
  const auto decoder = owned_by_us(libavif().avifDecoderCreate(), libavif().avifDecoderDestroy);
  // Older encoders leave out boxes that browsers do without.
  decoder->strictFlags = AVIF_STRICT_DISABLED;
  decoder->ignoreExif = decoder->ignoreXMP = AVIF_TRUE;
  decoder->imageDimensionLimit = 0;
  check_avif_step(libavif().avifDecoderSetIOMemory(decoder.get(), file.data(), file.size()), *decoder);
  check_avif_step(libavif().avifDecoderParse(decoder.get()), *decoder);

  const avifImage& image = *decoder->image;
  const PixelSize whole = checked_size("AVIF", image.width, image.height);
  StoredPicture picture{.orientation = avif_orientation(image),
                        .has_alpha = decoder->alphaPresent != AVIF_FALSE,
                        .has_more_frames = decoder->imageCount > 1,
                        .libraries = {SystemLibrary::libavif}};
  if (picture.has_more_frames)
    picture.warnings.push_back(fmt::format("only the first of its {} frames is read", decoder->imageCount));
  const ByteView profile(image.icc.data, image.icc.size);
  picture.colors.profile.assign(profile.begin(), profile.end());
  if (profile.empty()) {
    picture.colors.space = heif_color_space(image.colorPrimaries, image.transferCharacteristics, picture.warnings);
  }
  const PixelRect crop = avif_crop(image, whole, picture.warnings);
  picture.size = crop.size();
  picture.bitmap = reading.is_header_only ? reading.bitmap(picture.size) : decode_avif(*decoder, whole, crop);
  return picture;
}

void write_avif(Bytes& file, std::span<std::uint8_t> samples, PixelSize size, int channels,
                const EncodeOptions& options) {
  const bool has_full_chroma = options.is_lossless || options.jpeg_chroma() == Chroma::full;
  const auto image =
      owned_by_us(libavif().avifImageCreate(size.width, size.height, 8,
                                            has_full_chroma ? AVIF_PIXEL_FORMAT_YUV444 : AVIF_PIXEL_FORMAT_YUV420),
                  libavif().avifImageDestroy);
  image->colorPrimaries = AVIF_COLOR_PRIMARIES_BT709;
  image->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SRGB;
  image->matrixCoefficients = options.is_lossless ? AVIF_MATRIX_COEFFICIENTS_IDENTITY : AVIF_MATRIX_COEFFICIENTS_BT601;
  avifRGBImage rgb{};
  libavif().avifRGBImageSetDefaults(&rgb, image.get());
  rgb.format = channels == 3 ? AVIF_RGB_FORMAT_RGB : AVIF_RGB_FORMAT_RGBA;
  rgb.pixels = samples.data();
  rgb.rowBytes = size.width * channels;

  const auto encoder = owned_by_us(libavif().avifEncoderCreate(), libavif().avifEncoderDestroy);
  encoder->speed = options.compression == Compression::small ? 5 : 8;
  set_avif_quality(*encoder, options.is_lossless ? 100 : options.quality);
  avifRWData encoded{};
  const auto owner = owned_by_us(&encoded, libavif().avifRWDataFree);
  avifResult result = libavif().avifImageRGBToYUV(image.get(), &rgb);
  if (result == AVIF_RESULT_OK) result = libavif().avifEncoderWrite(encoder.get(), image.get(), &encoded);
  if (result != AVIF_RESULT_OK) {
    throw machine_fault("cannot encode an AVIF of {} x {}: {}", size.width, size.height,
                        avif_cause(result, encoder->diag));
  }
  for (const ByteView part :
       {ByteView(encoded.data, encoded.size), as_bytes(avif_signature_box), as_bytes(signature_word)}) {
    file.insert(file.end(), part.begin(), part.end());
  }
}

}  // namespace offstage::image
