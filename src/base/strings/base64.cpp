#include "base/strings/base64.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace offstage {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string to_base64(ByteView bytes) {
  std::string text;
  text.reserve((bytes.size() + 2) / 3 * 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i) group |= std::uint32_t{bytes[at + i]} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? base64_digits[group >> (18 - 6 * i) & 0x3FU] : '=';
  }
  return text;
}

Bytes from_base64(std::string_view text) {
  Bytes bytes;
  std::uint32_t bits = 0;
  unsigned held = 0;
  for (const char letter : text) {
    if (std::string_view("= \t\r\n").find(letter) != std::string_view::npos) continue;
    const std::size_t digit = base64_digits.find(letter);
    if (digit == std::string_view::npos) throw bad_input("it is not base64");
    bits = bits << 6U | static_cast<std::uint32_t>(digit);
    if (held += 6; held >= 8) bytes.push_back(static_cast<std::uint8_t>(bits >> (held -= 8)));
  }
  return bytes;
}

}  // namespace offstage
