#include "data/encoding.hpp"

#include "base/error.hpp"
#include "base/unicode.hpp"
#include "data/records.hpp"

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

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

}  // namespace

std::string decode_table(ByteView bytes, const std::string& name, const std::string& encoding) {
  const char* const marked = marked_encoding(bytes);
  const std::string used = marked != nullptr ? marked : encoding.empty() ? "UTF-8" : encoding;
  Converted converted;
  try {
    refuse_other_kinds(as_text(bytes));
    converted = convert_to_utf8(bytes, used);
  } catch (const Error& error) {
    throw error.at({.file = name});
  }
  std::string text = std::move(converted.text);
  while (text.starts_with("\uFEFF")) text.erase(0, "\uFEFF"sv.size());
  unify_line_ends(text);
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos || !converted.is_whole) {
    Place place = Locator(text).place_of(zero);
    place.file = name;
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
