#include "base/strings/data_uri.hpp"

#include <charconv>

#include "base/error.hpp"
#include "base/strings/base64.hpp"
#include "base/strings/spelling.hpp"

namespace offstage {

bool is_data_uri(std::string_view text) { return lower_case(text.substr(0, 5)) == "data:"; }

Bytes from_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) throw bad_input("a data: URI needs a comma before its data");
  const std::string data = percent_decoded(uri.substr(comma + 1));
  if (lower_case(trimmed(uri.substr(0, comma))).ends_with("base64")) return from_base64(data);
  return {data.begin(), data.end()};
}

std::string to_data_uri(std::string_view media_type, ByteView bytes) {
  return fmt::format("data:{};base64,{}", media_type, to_base64(bytes));
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(&text[at + 1], &text[at + 2] + 1, byte, 16).ptr == &text[at + 2] + 1;
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    at += is_escape ? 2 : 0;
  }
  return decoded;
}

}  // namespace offstage
