#include "image/jpeg_metadata.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "image/jpeg_strays.hpp"
#include "image/reading.hpp"

namespace offstage::image {
namespace {

constexpr std::uint8_t exif_marker = 0xE1;
constexpr std::uint8_t profile_marker = 0xE2;
constexpr std::string_view exif_label{"Exif\0\0", 6};
constexpr std::string_view profile_label{"ICC_PROFILE\0", 12};

bool starts_frame(std::uint8_t marker) { return marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC; }

/// libjpeg-turbo 2 refuses a lossless frame. Version 3 reads it, but up to 3.1.3 at full size whatever room it is
/// given.
int channels_in_frame(std::uint8_t marker, ByteView data) {
  constexpr std::array readable{0xC0, 0xC1, 0xC2, 0xC9, 0xCA};
  if (std::ranges::count(readable, marker) == 0) {
    throw bad_input("this kind of JPEG file cannot be read: Unsupported JPEG process: SOF type {:#x}", marker);
  }
  return data.size() > 5 ? data[5] : 0;
}

/// Each part starts with its number and the count of parts.
Bytes joined_profile(const std::map<int, ByteView>& parts) {
  Bytes profile;
  for (const auto& [number, part] : parts) {
    if (part[1] > parts.size()) throw damaged("JPEG", "a part of its ICC profile is missing");
    profile.insert(profile.end(), part.begin() + 2, part.end());
  }
  return profile;
}

}  // namespace

JpegMetadata read_jpeg_metadata(ByteView file) {
  std::optional<Orientation> orientation;
  std::map<int, ByteView> profile_parts;
  int channels = 0;
  ByteView rest = file.subspan(2);
  while (true) {
    rest = rest.subspan(next_segment(rest));
    if (rest.size() < 4) throw cut_off("JPEG");
    const std::uint8_t marker = rest[1];
    if (marker == end_of_image) break;
    const std::size_t length = std::max(big_endian(rest.subspan(2, 2)), 2U);
    if (2 + length > rest.size()) throw cut_off("JPEG");
    if (marker == start_of_scan) break;
    const ByteView data = rest.subspan(4, length - 2);
    if (starts_frame(marker)) channels = channels_in_frame(marker, data);
    if (marker == exif_marker && !orientation && as_text(data).starts_with(exif_label)) {
      orientation = exif_orientation(data);
    }
    if (marker == profile_marker && data.size() >= profile_label.size() + 2 &&
        as_text(data).starts_with(profile_label)) {
      profile_parts.emplace(data[profile_label.size()], data.subspan(profile_label.size()));
    }
    rest = rest.subspan(2 + length);
  }
  return {orientation.value_or(Orientation{}), joined_profile(profile_parts), channels};
}

}  // namespace offstage::image
