#include "image/jpeg_fields.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "image/jpeg_metadata.hpp"
#include "image/jpeg_strays.hpp"
#include "image/reading.hpp"

namespace offstage::image {
namespace {

/// The file after `change` has had the data of each segment with that marker and label.
template <class Change>
Bytes with_changed_segments(ByteView file, std::uint8_t marker, std::string_view label, const Change& change) {
  Bytes changed(file.begin(), file.end());
  std::span<std::uint8_t> rest = std::span(changed).subspan(2);
  while (true) {
    rest = rest.subspan(next_segment(rest));
    if (rest.size() < 4 || rest[1] == end_of_image) return changed;
    const std::size_t length = std::max(big_endian(rest.subspan(2, 2)), 2U);
    if (2 + length > rest.size()) return changed;
    const std::span<std::uint8_t> data = rest.subspan(4, length - 2);
    if (rest[1] == marker && as_text(data).starts_with(label)) change(data);
    rest = rest.subspan(2 + length);
  }
}

}  // namespace

std::optional<Bytes> with_corrected_field(ByteView file, std::string_view complaint) {
  if (complaint.starts_with("Invalid SOS parameters for sequential")) {
    return with_changed_segments(file, start_of_scan, "", [](std::span<std::uint8_t> data) {
      constexpr std::array<std::uint8_t, 3> every_coefficient{0, 63, 0};
      if (data.size() > every_coefficient.size()) std::ranges::copy(every_coefficient, data.last(3).begin());
    });
  }
  if (complaint.starts_with("Warning: unknown JFIF revision")) {
    return with_changed_segments(file, 0xE0, "JFIF", [](std::span<std::uint8_t> data) {
      constexpr std::size_t major_version = 5;
      if (data.size() > major_version) data[major_version] = 1;
    });
  }
  if (complaint.starts_with("Unknown Adobe color transform")) {
    const std::uint8_t ycbcr_or_ycck = read_jpeg_metadata(file).channels == 4 ? 2 : 1;
    return with_changed_segments(file, 0xEE, "Adobe", [&](std::span<std::uint8_t> data) {
      constexpr std::size_t transform = 11;
      if (data.size() > transform) data[transform] = ycbcr_or_ycck;
    });
  }
  return std::nullopt;
}

}  // namespace offstage::image
