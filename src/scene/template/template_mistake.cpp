#include "scene/template/template_mistake.hpp"

#include <charconv>

namespace offstage::scene {
namespace {

/// A place in a JSON string, counted as it is written and as it is read.
struct StringCursor {
  std::size_t written = 1;
  std::size_t read = 0;

  /// `text` starts at the string's quote.
  void advance_to(std::size_t target, std::string_view text) {
    while (read < target && written < text.size() && text[written] != '"') {
      const std::string_view escape = text.substr(written, 6);
      if (!escape.starts_with("\\u")) {
        written += escape.starts_with('\\') ? 2 : 1;
        ++read;
        continue;
      }
      unsigned unit = 0;
      std::from_chars(escape.data() + 2, escape.data() + escape.size(), unit, 16);
      const bool is_half_of_pair = unit >= 0xD800 && unit < 0xE000;
      written += escape.size();
      read += 1 + (unit >= 0x80 ? 1 : 0) + (unit >= 0x800 && !is_half_of_pair ? 1 : 0);
    }
  }
};

}  // namespace

std::vector<Diagnostic> locate(const TemplateMistakes& mistakes, const spec::Document& document) {
  std::vector<spec::Remark> remarks;
  spec::Offset string = 0;
  StringCursor cursor;
  for (const auto& [value, inside, message] : mistakes) {
    if (value != string) cursor = {};
    string = value;
    const std::string_view text = document.text_from(value);
    const bool is_inside = inside > 0 && text.starts_with('"');
    if (is_inside) cursor.advance_to(inside, text);
    remarks.push_back({value + static_cast<spec::Offset>(is_inside ? cursor.written : 0), message});
  }
  return document.locate(std::move(remarks));
}

}  // namespace offstage::scene
