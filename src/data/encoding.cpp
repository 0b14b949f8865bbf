#include "data/encoding.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings/unicode.hpp"
#include "data/locator.hpp"

namespace offstage::data {
namespace {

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

/// Files that were joined have one at the start of each.
void drop_byte_order_marks(std::string& text) {
  constexpr std::string_view mark = "\uFEFF";
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size();) {
    if ((kept == 0 || text[kept - 1] == '\n') && text.compare(at, mark.size(), mark) == 0) {
      at += mark.size();
    } else {
      text[kept++] = text[at++];
    }
  }
  text.resize(kept);
}

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

}  // namespace

std::optional<std::string> doubt_encoding(ByteView bytes, const std::string& encoding) {
  if (encoding.empty() || marked_encoding(bytes) != nullptr) return std::nullopt;
  // Text in another encoding is hardly ever valid UTF-8, unless it is all ASCII.
  const bool is_ascii = std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte < 0x80; });
  if (is_ascii || !convert_to_utf8(bytes, "UTF-8").is_whole) return std::nullopt;
  if (convert_to_utf8(bytes, encoding).text == as_text(bytes)) return std::nullopt;
  return fmt::format(
      "the text is valid UTF-8, which --encoding {} garbles; drop the flag, or save the file with a byte-order mark",
      encoding);
}

std::string decode_table(ByteView bytes, const std::string& name, const std::string& encoding) {
  try {
    refuse_other_kinds(as_text(bytes));
  } catch (const Error& error) {
    throw error.at({.file = name});
  }
  return decode_data_file(bytes, name, encoding);
}

std::string decode_data_file(ByteView bytes, const std::string& name, const std::string& encoding) {
  const char* const marked = marked_encoding(bytes);
  const std::string used = marked != nullptr ? marked : encoding.empty() ? "UTF-8" : encoding;
  Converted converted;
  try {
    converted = convert_to_utf8(bytes, used);
  } catch (const Error& error) {
    throw error.at({.file = name});
  }
  std::string text = std::move(converted.text);
  unify_line_ends(text);
  drop_byte_order_marks(text);
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos || !converted.is_whole) {
    Place place = Locator(text).place_of(zero);
    place.file = name;
    if (const auto doubt = doubt_encoding(bytes, encoding); doubt && !converted.is_whole)
      throw bad_input("{}", *doubt).at(place);
    throw bad_input("{}the text is not {}; save it as UTF-8, or {}name its encoding, as in --encoding {}",
                    zero != std::string::npos ? "a zero byte: " : "", used,
                    marked != nullptr ? "remove its byte-order mark and " : "",
                    zero != std::string::npos ? "utf-16le" : "windows-1252")
        .at(place);
  }
  if (text.ends_with('\x1A')) text.pop_back();  // DOS's end of file.
  return text;
}

}  // namespace offstage::data
