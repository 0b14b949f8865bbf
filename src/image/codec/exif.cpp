#include "image/codec/exif.hpp"

#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

class ExifBlock {
 public:
  explicit ExifBlock(ByteView bytes) : bytes_(bytes) {
    while (as_text(bytes_).starts_with(exif_label)) bytes_ = bytes_.subspan(exif_label.size());
    is_little_ = as_text(bytes_).starts_with("II");
    if (!is_little_ && !as_text(bytes_).starts_with("MM")) bytes_ = {};
  }

  std::size_t first_directory() const { return number_at(4, 4); }

  /// 0 if the directory has no such tag.
  std::uint32_t number(std::size_t directory, std::uint32_t tag) const {
    constexpr std::uint32_t short_type = 3;
    const std::size_t entry = find(directory, tag);
    return entry == 0 ? 0 : number_at(entry + 8, number_at(entry + 2, 2) == short_type ? 2 : 4);
  }

  /// For a text of at most four bytes, which lies in its entry.
  bool has_text(std::size_t directory, std::uint32_t tag, std::string_view text) const {
    const std::size_t entry = find(directory, tag);
    return entry != 0 && entry + 8 < bytes_.size() && as_text(bytes_).substr(entry + 8).starts_with(text);
  }

 private:
  std::uint32_t number_at(std::size_t at, std::size_t bytes) const {
    if (at + bytes > bytes_.size()) return 0;
    return (is_little_ ? little_endian : big_endian)(bytes_.subspan(at, bytes));
  }

  std::size_t find(std::size_t directory, std::uint32_t tag) const {
    constexpr std::size_t entry_bytes = 12;
    const std::size_t entries = directory == 0 ? 0 : number_at(directory, 2);
    for (std::size_t i = 0; i < entries; ++i) {
      const std::size_t entry = directory + 2 + i * entry_bytes;
      if (number_at(entry, 2) == tag) return entry;
    }
    return 0;
  }

  ByteView bytes_;
  bool is_little_ = false;
};

}  // namespace

Orientation exif_orientation(ByteView exif) {
  constexpr std::uint32_t orientation_tag = 0x112;
  const ExifBlock block(exif);
  return Orientation::numbered(block.number(block.first_directory(), orientation_tag));
}

std::optional<RgbSpace> exif_color_space(ByteView exif) {
  constexpr std::uint32_t exif_directory_tag = 0x8769;
  constexpr std::uint32_t color_space_tag = 0xA001;
  constexpr std::uint32_t interoperability_directory_tag = 0xA005;
  constexpr std::uint32_t interoperability_index_tag = 1;
  const ExifBlock block(exif);
  const std::size_t directory = block.number(block.first_directory(), exif_directory_tag);
  // 1 is sRGB. The standard's way is "uncalibrated" with the index R03, and some cameras write 2.
  const std::uint32_t space = block.number(directory, color_space_tag);
  const bool has_index =
      block.has_text(block.number(directory, interoperability_directory_tag), interoperability_index_tag, "R03");
  return space == 2 || (space != 1 && has_index) ? std::optional(adobe_rgb) : std::nullopt;
}

}  // namespace offstage::image
