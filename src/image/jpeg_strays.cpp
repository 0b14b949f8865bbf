#include "image/jpeg_strays.hpp"

#include <algorithm>
#include <charconv>

#include "image/reading.hpp"

namespace offstage::image {
namespace {

/// Every segment and scan up to the end marker, which is left out. Nothing if there is none.
std::optional<Bytes> segments_and_scans(ByteView file) {
  Bytes kept(file.begin(), file.begin() + 2);
  ByteView rest = file.subspan(2);
  const auto keep = [&](std::size_t count) {
    const ByteView part = rest.first(std::min(count, rest.size()));
    kept.insert(kept.end(), part.begin(), part.end());
    rest = rest.subspan(part.size());
  };
  while (true) {
    rest = rest.subspan(next_segment(rest));
    if (rest.size() >= 2 && rest[1] == end_of_image) return kept;
    if (rest.size() < 4) return std::nullopt;
    const bool has_scan = rest[1] == start_of_scan;
    keep(2 + big_endian(rest.subspan(2, 2)));
    if (has_scan) keep(next_segment(rest));
  }
}

}  // namespace

std::size_t next_segment(ByteView bytes) {
  const auto is_marker = [](std::uint8_t first, std::uint8_t code) {
    return first == 0xFF && code >= 0xC0 && code != 0xFF && (code < 0xD0 || code > 0xD8);
  };
  return static_cast<std::size_t>(std::adjacent_find(bytes.begin(), bytes.end(), is_marker) - bytes.begin());
}

std::optional<Bytes> without_stray_bytes(ByteView file, std::string_view complaint) {
  constexpr std::string_view opening = "Corrupt JPEG data: ";
  if (!complaint.starts_with(opening) || complaint.find("extraneous bytes") == std::string_view::npos) return {};
  std::optional<Bytes> tidy = segments_and_scans(file);
  if (!tidy) return {};

  const bool found_strays =
      as_text(file).substr(0, tidy->size()) != as_text(*tidy) || next_segment(file.subspan(tidy->size())) != 0;
  if (!found_strays) {
    std::size_t count = 0;
    std::from_chars(complaint.data() + opening.size(), complaint.data() + complaint.size(), count);
    if (!complaint.ends_with("0xd9") || count == 0 || count >= tidy->size()) return {};
    const ByteView padding = ByteView(*tidy).last(count);
    if (std::count(padding.begin(), padding.end(), padding.front()) != std::ssize(padding)) return {};
    tidy->resize(tidy->size() - count);
  }
  tidy->push_back(0xFF);
  tidy->push_back(end_of_image);
  return tidy;
}

}  // namespace offstage::image
