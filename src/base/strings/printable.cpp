#include "base/strings/printable.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings/unicode.hpp"

namespace offstage {
namespace {

bool is_unprintable(char32_t character) {
  const auto within = [&](char32_t first, char32_t last) { return character >= first && character <= last; };
  // Controls; line separators and overrides of direction; isolates of direction; two that XML forbids.
  return character < 0x20 || within(0x7F, 0x9F) || within(0x2028, 0x202E) || within(0x2066, 0x2069) ||
         within(0xFFFE, 0xFFFF);
}

/// `escape` spells each byte of what cannot be shown.
template <class Escape>
std::string escaped(std::string_view text, const Escape& escape) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t character = take_code_point(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    if (is_unprintable(character) || (character == replacement_character && bytes.size() == 1)) {
      for (const char byte : bytes) shown += escape(static_cast<unsigned char>(byte));
    } else {
      shown += bytes;
    }
  }
  return shown;
}

/// For the inside of single quotes. `sh` has no `$'...'`, and `$(...)` drops a line end, with which IFS ends.
std::string shell_byte(unsigned char byte) {
  return byte == '\n' ? R"('"${IFS#??}"')" : fmt::format(R"sh('"$(printf '\{:03o}')"')sh", byte);
}

bool needs_no_quotes(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
         std::string_view("_-+=.,/:@%").find(letter) != std::string_view::npos;
}

std::string shell_word(const std::string& word) {
  if (!word.empty() && std::ranges::all_of(word, needs_no_quotes)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return escaped(quoted, shell_byte) + "'";
}

}  // namespace

std::string printable(std::string_view text) {
  return escaped(text, [](unsigned char byte) { return fmt::format("\\x{:02x}", byte); });
}

std::string shell_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

}  // namespace offstage
