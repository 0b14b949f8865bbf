#include "image/codec/png/png_colors.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/limits.hpp"
#include "image/codec/exif.hpp"
#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

ByteView chunk_data(std::span<const PngChunk> chunks, std::string_view type) {
  const auto found = std::ranges::find(chunks, type, &PngChunk::type);
  return found == chunks.end() ? ByteView() : found->data;
}

/// An iCCP chunk holds a name, a zero, a method and a zlib stream.
Bytes png_profile(ByteView chunk, Warnings& warnings) {
  if (chunk.empty()) return {};
  const std::size_t name_end = as_text(chunk).find('\0');
  const ByteView stream = name_end < chunk.size() - 1 ? chunk.subspan(name_end + 2) : ByteView{};
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw machine_fault("cannot start libdeflate");
  for (std::size_t room = limits::profile_bytes >> 12; room <= limits::profile_bytes; room *= 8) {
    Bytes profile(room);
    std::size_t size = 0;
    const libdeflate_result result =
        libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), profile.data(), room, &size);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) continue;
    if (result != LIBDEFLATE_SUCCESS) warnings.push_back(unusable_colors("its ICC profile is damaged"));
    profile.resize(result == LIBDEFLATE_SUCCESS ? size : 0);
    return profile;
  }
  warnings.push_back(
      unusable_colors(fmt::format("its ICC profile is over the limit of {} bytes", limits::profile_bytes)));
  return {};
}

/// A cICP chunk holds the primaries, the transfer, the matrix, which is 0 for RGB, and whether the range is full.
std::optional<RgbSpace> png_coded_space(ByteView chunk, Warnings& warnings) {
  if (chunk.empty()) return std::nullopt;
  std::optional<RgbSpace> space =
      chunk.size() == 4 && chunk[2] == 0 ? coded_rgb_space(chunk[0], chunk[1]) : std::nullopt;
  if (space) space->transfer.is_narrow = chunk[3] == 0;
  if (!space) warnings.push_back(unusable_colors("its cICP chunk names no known colour space"));
  return space;
}

double png_fraction(ByteView chunk, std::size_t index) { return big_endian(chunk.subspan(4 * index, 4)) / 100'000.0; }

Transfer png_transfer(ByteView chunk, Warnings& warnings) {
  if (chunk.empty()) return {};
  if (chunk.size() != 4 || png_fraction(chunk, 0) == 0) {
    warnings.push_back(unusable_colors("its gAMA chunk is damaged"));
    return {};
  }
  // Programs write 2.2 to mean sRGB's curve, and browsers take it so.
  const double gamma = 1 / png_fraction(chunk, 0);
  return std::abs(gamma / 2.2 - 1) < 0.05 ? Transfer{} : Transfer{Transfer::Curve::power, gamma};
}

Primaries png_primaries(ByteView chunk, Warnings& warnings) {
  if (chunk.empty()) return srgb_primaries;
  Primaries primaries = srgb_primaries;
  bool is_srgb = true;
  std::size_t index = 0;
  for (Vec2* point : {&primaries.white, &primaries.red, &primaries.green, &primaries.blue}) {
    const Vec2 given = chunk.size() == 32 ? Vec2{png_fraction(chunk, index), png_fraction(chunk, index + 1)} : Vec2{};
    if (given.y <= 0 || given.x > 1 || given.y > 1) {
      warnings.push_back(unusable_colors("its cHRM chunk is damaged"));
      return srgb_primaries;
    }
    is_srgb = is_srgb && std::abs(given.x - point->x) < 0.001 && std::abs(given.y - point->y) < 0.001;
    *point = given;
    index += 2;
  }
  return is_srgb ? srgb_primaries : primaries;
}

std::optional<RgbSpace> unless_srgb(const RgbSpace& space) {
  return space == RgbSpace{} ? std::nullopt : std::optional(space);
}

}  // namespace

ColorTags png_color_tags(std::span<const PngChunk> chunks, Warnings& warnings) {
  const auto data = [&](std::string_view type) { return chunk_data(chunks, type); };
  if (const auto coded = png_coded_space(data("cICP"), warnings)) return {.space = unless_srgb(*coded)};
  ColorTags tags{png_profile(data("iCCP"), warnings)};
  if (!tags.empty() || !data("sRGB").empty()) return tags;
  if (const auto named = exif_color_space(data("eXIf"))) return {.space = named};
  return {.space = unless_srgb({png_primaries(data("cHRM"), warnings), png_transfer(data("gAMA"), warnings)})};
}

}  // namespace offstage::image
