#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "geometry/rect.hpp"

/// What the readers and writers of all formats share.
namespace offstage::image {

inline Error cut_off(std::string_view format) { return bad_input("the {} file is cut off", format); }

inline Error damaged(std::string_view format, std::string_view cause) {
  return bad_input("the {} file is damaged: {}", format, cause);
}

/// This and the next are warnings.
inline std::string ends_early(std::string_view format) {
  return fmt::format("the {} file ends early, after its pixels", format);
}

inline std::string unusable_colors(std::string_view cause) {
  return fmt::format("{}, so its colours may be wrong", cause);
}

/// The size that a header claims. Every reader calls this before it allocates.
inline PixelSize checked_size(std::string_view format, std::int64_t width, std::int64_t height) {
  if (width <= 0 || height <= 0) throw damaged(format, fmt::format("its size is {} x {}", width, height));
  if (width > limits::picture_pixels / height) {
    throw bad_input("the picture is {} x {}, over the limit of {} pixels", width, height, limits::picture_pixels);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// No deflate stream inflates to more than this many times its size.
inline constexpr std::size_t max_deflate_ratio = 1'032;

/// `count` bytes from `start`, which a file that is not cut off has.
inline ByteView checked_part(std::string_view format, ByteView file, std::size_t start, std::size_t count) {
  if (start + count > file.size()) throw cut_off(format);
  return file.subspan(start, count);
}

/// The number that up to four bytes hold.
inline std::uint32_t big_endian(ByteView bytes) {
  std::uint32_t value = 0;
  for (const std::uint8_t byte : bytes) value = value << 8 | byte;
  return value;
}

inline std::uint32_t little_endian(ByteView bytes) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) value |= std::uint32_t{bytes[i]} << (8 * i);
  return value;
}

inline void set_little_endian(std::span<std::uint8_t> bytes, std::size_t value) {
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(value >> (8 * i));
}

}  // namespace offstage::image
