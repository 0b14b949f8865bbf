#include "data/records.hpp"

#include <algorithm>

#include "base/strings/spelling.hpp"

namespace offstage::data {
namespace {

/// Cells that were pasted from web pages often have no-break spaces round them.
std::string_view without_padding(std::string_view text) {
  constexpr std::string_view no_break = "\u00A0";
  text = trimmed(text);
  while (text.starts_with(no_break)) text = trimmed(text.substr(no_break.size()));
  while (text.ends_with(no_break)) text = trimmed(text.substr(0, text.size() - no_break.size()));
  return text;
}

}  // namespace

std::size_t CsvRecord::filled() const {
  return static_cast<std::size_t>(std::ranges::count_if(fields, [](const Field& each) { return !each.text.empty(); }));
}

bool CsvReader::read(CsvRecord& record) {
  while (at_ < text_.size()) {
    record.fields.clear();
    record.flaw.reset();
    for (bool more = true; more; ++at_) {
      read_field(record);
      more = at_ < text_.size() && text_[at_] == separator_;
    }
    if (record.filled() > 0) return true;
  }
  return false;
}

void CsvReader::read_field(CsvRecord& record) {
  while (at_ < text_.size() && text_[at_] != separator_ && (text_[at_] == ' ' || text_[at_] == '\t')) ++at_;
  record.fields.push_back({.offset = at_});
  if (text_.substr(at_).starts_with('"') && read_quoted(record)) return;
  const std::size_t end = field_end(at_);
  std::string_view text = without_padding(text_.substr(at_, end - at_));
  // ="007" is how exporters keep a spreadsheet from dropping the zeros.
  if (text.starts_with("=\"") && text.find('"', 2) == text.size() - 1) text = text.substr(2, text.size() - 3);
  record.fields.back().text = text;
  at_ = end;
}

bool CsvReader::read_quoted(CsvRecord& record) {
  const auto flawed = [&](std::string_view message) {
    if (!record.flaw) record.flaw = {at_, message};
    return false;
  };
  std::string text;
  std::size_t after = at_ + 1;
  while (true) {
    const std::size_t quote = text_.find('"', after);
    if (quote == std::string_view::npos) return flawed("this quote is never closed");
    text += text_.substr(after, quote - after);
    after = quote + 1;
    if (!text_.substr(after).starts_with('"')) break;
    text += text_[after++];
  }
  const std::size_t end = field_end(after);
  if (!trimmed(text_.substr(after, end - after)).empty()) {
    // Much tab-separated text is written with no quoting at all.
    if (separator_ == '\t' && field_end(at_) == end) return false;
    return flawed("this quote is not closed at the end of its cell; inside quotes, write a quote as \"\"");
  }
  // Where nothing is quoted, a quote that starts one cell and another that ends a later one would swallow rows.
  if (separator_ == '\t' && text.find('\t') != std::string::npos && text.find('\n') != std::string::npos) {
    return flawed(
        "this quote takes in a tab and a line break, so it may have swallowed rows; if the quote is part of "
        "the text, write the cell in quotes, with \"\" for each of its own");
  }
  if (!trimmed(text).empty()) record.fields.back().text = std::move(text);
  at_ = end;
  return true;
}

std::size_t CsvReader::field_end(std::size_t from) const {
  while (from < text_.size() && text_[from] != separator_ && text_[from] != '\n') ++from;
  return from;
}

}  // namespace offstage::data
