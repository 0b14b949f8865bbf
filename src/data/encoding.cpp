#include "data/encoding.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/unicode.hpp"

namespace offstage::data {
namespace {

using namespace std::string_view_literals;

void refuse_other_kinds(std::string_view text) {
  if (text.starts_with("PK\3\4") || text.starts_with("\xD0\xCF\x11\xE0")) {
    throw bad_input("this is a workbook or an archive, not a table in text; save the sheet as CSV");
  }
  if (text.starts_with("```")) throw bad_input("the table is inside a Markdown fence; remove the lines of ```");
  if (text.starts_with("\x1F\x8B")) throw bad_input("the file is compressed with gzip; unpack it first");
  for (const std::string_view start : {"<?xml", "<!DOCTYPE", "<!doctype", "<html", "<table", "{\\rtf", "%PDF-"}) {
    if (text.starts_with(start)) throw bad_input("this is a document or a web page, not a table; save it as CSV");
  }
}

std::string decode_unicode(ByteView bytes) {
  const bool unmarked_utf16 = bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) && (bytes[2] | bytes[3]) != 0;
  if (!unmarked_utf16) return decode_text(bytes);
  return decode_text(as_bytes((bytes[0] == 0 ? "\xFE\xFF" : "\xFF\xFE") + std::string(as_text(bytes))));
}

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

[[noreturn]] void refuse_byte(std::string_view text, std::size_t at, const std::string& name, std::string message) {
  const int line = 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
  throw Error(Fault::input, {{{.file = name, .line = line}, std::move(message)}});
}

std::string from_windows_1252(std::string_view text, const std::string& name) {
  constexpr std::u16string_view from_0x80 = u"€\0‚ƒ„…†‡ˆ‰Š‹Œ\0Ž\0\0‘’“”•–—˜™š›œ\0žŸ"sv;
  // No Western word has so many accented letters in a row, and most words of other scripts do.
  constexpr int foreign_run = 5;
  std::string decoded;
  int run = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const char32_t letter = byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
    run = byte < 0x80 ? 0 : run + (byte >= 0xC0 ? 1 : 0);
    if (letter == 0 || run >= foreign_run) {
      refuse_byte(text, at, name, "the text's encoding is not UTF-8, UTF-16 or Windows-1252; save it as UTF-8");
    }
    append_utf8(decoded, letter);
  }
  return decoded;
}

}  // namespace

std::string decode_table(ByteView bytes, const std::string& name) {
  std::string text;
  try {
    refuse_other_kinds(as_text(bytes));
    text = decode_unicode(bytes);
  } catch (const Error& error) {
    throw error.at({.file = name});
  }
  while (text.starts_with("\uFEFF")) text.erase(0, "\uFEFF"sv.size());
  if (text.ends_with('\x1A')) text.pop_back();  // DOS's end of file.
  unify_line_ends(text);
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    refuse_byte(text, zero, name, "a zero byte: this is not a table in text");
  }

  std::size_t first_broken = std::string::npos;
  bool has_utf8 = as_text(bytes).starts_with("\uFEFF");
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t before = rest.size();
    const bool broken = take_code_point(rest) == replacement_character && before - rest.size() == 1;
    if (broken) first_broken = std::min(first_broken, text.size() - before);
    has_utf8 = has_utf8 || before - rest.size() > 1;
  }
  if (first_broken == std::string::npos) return text;
  if (has_utf8) refuse_byte(text, first_broken, name, "the text mixes UTF-8 with another encoding; save it as UTF-8");
  return from_windows_1252(text, name);
}

}  // namespace offstage::data
