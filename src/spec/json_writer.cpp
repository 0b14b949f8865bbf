#include <algorithm>
#include <cmath>

#include "base/strings/unicode.hpp"
#include "spec/json.hpp"

namespace offstage::spec {
namespace {

class JsonWriter {
 public:
  explicit JsonWriter(Layout layout) : indents_(layout == Layout::indented) {}

  std::string take() { return std::move(text_); }

  void write(const Value& value) {
    switch (value.kind()) {
      case Value::Kind::string: write_string(value.string()); break;
      case Value::Kind::array: write_array(value.items()); break;
      case Value::Kind::object: write_object(value.members()); break;
      // Adding 0 turns -0 into 0.
      case Value::Kind::number:
        text_ += std::isfinite(value.number()) ? fmt::format("{}", value.number() + 0.0) : "null";
        break;
      default: text_ += value.describe();
    }
  }

 private:
  void write_string(std::string_view text) {
    text_ += '"';
    while (!text.empty()) {
      const char32_t letter = take_code_point(text);
      if (letter == '"' || letter == '\\') text_ += '\\';
      if (letter == '\n') {
        text_ += "\\n";
      } else if (letter < ' ') {
        text_ += fmt::format("\\u{:04x}", static_cast<unsigned>(letter));
      } else {
        append_utf8(text_, letter);
      }
    }
    text_ += '"';
  }

  void write_array(std::span<const Value> items) {
    const bool one_line = std::ranges::all_of(items, &Value::is_number);
    text_ += '[';
    ++depth_;
    for (const Value& item : items) {
      if (&item != items.data()) text_ += one_line && indents_ ? ", " : ",";
      if (!one_line) break_line();
      write(item);
    }
    --depth_;
    if (!one_line) break_line();
    text_ += ']';
  }

  void write_object(std::span<const Member> members) {
    text_ += '{';
    ++depth_;
    for (const Member& member : members) {
      if (&member != members.data()) text_ += ',';
      break_line();
      write_string(member.key);
      text_ += indents_ ? ": " : ":";
      write(member.value);
    }
    --depth_;
    if (!members.empty()) break_line();
    text_ += '}';
  }

  void break_line() {
    if (indents_) text_.append("\n").append(2 * depth_, ' ');
  }

  bool indents_;
  std::size_t depth_ = 0;
  std::string text_;
};

}  // namespace

std::string write_json(const Value& value, Layout layout) {
  JsonWriter writer(layout);
  writer.write(value);
  return writer.take();
}

Value diagnostics_json(const std::vector<Diagnostic>& diagnostics) {
  Value list = Value::array();
  for (const auto& [place, message] : diagnostics) {
    Value entry = Value::object();
    if (!place.file.empty()) entry.set("file", place.file);
    if (place.line > 0) entry.set("line", place.line);
    if (place.column > 0) entry.set("column", place.column);
    if (!place.pointer.empty()) entry.set("pointer", place.pointer);
    entry.set("message", message);
    list.push(std::move(entry));
  }
  return list;
}

}  // namespace offstage::spec
