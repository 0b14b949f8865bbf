#include "image/codec/heif/heif_container.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

constexpr std::size_t box_header_bytes = 8;

/// The first box lists the brands that the file conforms to.
bool has_heif_brand(ByteView file, std::initializer_list<std::string_view> brands) {
  if (file.size() < box_header_bytes || as_text(file).substr(4, 4) != "ftyp") return false;
  constexpr std::size_t longest_list = 256;
  const std::string_view box = as_text(file).substr(0, std::min<std::size_t>(big_endian(file.first(4)), longest_list));
  for (std::size_t at = box_header_bytes; at < box.size(); at += 4) {
    if (std::ranges::count(brands, box.substr(at, 4)) > 0) return true;
  }
  return false;
}

}  // namespace

bool is_avif(ByteView file) { return has_heif_brand(file, {"avif", "avis"}); }

bool is_heic(ByteView file) { return has_heif_brand(file, {"heic", "heix", "heim", "heis", "mif1"}) && !is_avif(file); }

void check_heif_is_whole(std::string_view format, ByteView file) {
  bool has_data = false;
  while (file.size() >= box_header_bytes) {
    const std::string_view type = as_text(file).substr(4, 4);
    std::uint64_t size = big_endian(file.first(4));
    if (size == 0) size = file.size();
    if (size == 1 && file.size() >= 2 * box_header_bytes) {
      size = std::uint64_t{big_endian(file.subspan(8, 4))} << 32U | big_endian(file.subspan(12, 4));
    }
    if (size < box_header_bytes || size > file.size()) {
      if (type == "meta" || type == "moov" || type == "mdat") throw cut_off(format);
      break;  // Phones append data of their own.
    }
    const bool holds_own_data = type == "meta" && as_text(file.first(size)).find("idat") != std::string_view::npos;
    has_data = has_data || type == "mdat" || holds_own_data;
    file = file.subspan(size);
  }
  if (!has_data) throw cut_off(format);
}

std::optional<RgbSpace> heif_color_space(int primaries, int transfer, Warnings& warnings) {
  constexpr int unspecified = 2;
  constexpr int srgb_curve = 13;
  // Encoders put a video camera's curve on sRGB pictures, and browsers show them as sRGB.
  constexpr std::array shown_as_srgb{0, 1, unspecified, 6, 14, 15};
  const std::optional<RgbSpace> space =
      coded_rgb_space(primaries == unspecified || primaries == 0 ? 1 : primaries,
                      std::ranges::count(shown_as_srgb, transfer) > 0 ? srgb_curve : transfer);
  if (!space) warnings.push_back(unusable_colors("its nclx tag names no known colour space"));
  return space == RgbSpace{} ? std::nullopt : space;
}

}  // namespace offstage::image
