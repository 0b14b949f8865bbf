#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "spec/json.hpp"

namespace offstage::spec {
namespace {

[[noreturn]] void refuse_text(const Document& document, std::size_t at, std::string message) {
  throw Error(Fault::input, document.locate({{static_cast<Offset>(at), std::move(message)}}));
}

bool is_json_blank(char letter) { return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t'; }

/// Where the comment that starts at `at` ends; `at` itself if none does.
std::size_t comment_end(const Document& document, std::size_t at) {
  const std::string& text = document.text;
  if (text[at + 1] == '/') return std::min(text.find_first_of("\r\n", at), text.size());
  if (text[at + 1] != '*') return at;
  const std::size_t end = text.find("*/", at + 2);
  if (end == std::string::npos) refuse_text(document, at, "this comment is never closed");
  return end + 2;
}

/// Characters between quotes that stand for themselves. The parser is slow over strings, so it is not shown these.
struct PlainRun {
  std::size_t begin;
  std::size_t end;
};

/// Where the string that opens at `at` closes.
std::size_t string_end(const std::string& text, std::size_t at, std::vector<PlainRun>& plain) {
  constexpr std::size_t worth_skipping = 16;
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
  const std::size_t begin = ++at;
  while (is_plain(text[at])) ++at;
  if (text[at] == '"' && at - begin >= worth_skipping) plain.push_back({begin, at});
  for (; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  return at;
}

/// The text with spaces in place of comments and trailing commas, so that every offset stays as it was.
std::string as_strict_json(const Document& document, std::vector<PlainRun>& plain) {
  std::string text = document.text;
  std::size_t last = 0;  // The latest character that means something.
  bool comma_may_trail = false;
  std::int64_t values = 0;  // Counted here, before they take memory.
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (is_json_blank(letter)) continue;
    // The parser would take it for the end of the file.
    if (letter == '\0') refuse_text(document, at, "a zero byte: this is not JSON text");
    if (const std::size_t end = letter == '/' ? comment_end(document, at) : at; end > at) {
      text.replace(at, end - at, end - at, ' ');
      continue;
    }
    if (letter == '"') at = string_end(text, at, plain);
    if ((letter == ',' || letter == '[' || letter == '{') && ++values > limits::values) {
      refuse_text(document, at, fmt::format("{} values or more is over the limit of {}", values, limits::values));
    }
    if ((letter == ']' || letter == '}') && comma_may_trail) text[last] = ' ';
    comma_may_trail = letter == ',' && text[last] != '[' && text[last] != '{' && text[last] != ',';
    last = at;
  }
  plain.push_back({std::string::npos, std::string::npos});
  return text;
}

struct ParsePosition {
  const char* text;
  std::size_t at;
  const PlainRun* next_plain;
};

/// Lets the tree builder see how far the parser has read.
struct SharedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  ParsePosition* position;

  reference operator*() const { return position->text[position->at]; }
  SharedCursor& operator++() {
    if (++position->at == position->next_plain->begin) position->at = position->next_plain++->end;
    return *this;
  }
  friend bool operator==(SharedCursor a, SharedCursor b) { return a.position->at == b.position->at; }
};

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

/// What people meant by text that is not JSON.
std::string_view syntax_advice(std::string_view rest, std::string_view complaint) {
  const auto says = [&](std::string_view words) { return complaint.find(words) != std::string_view::npos; };
  if (says("ill-formed UTF-8")) return "; save the file as UTF-8";
  if (says("forbidden character after backslash")) return "; write a backslash as \\\\, or use / in a path";
  if (starts_with_any(rest, {"'", "\u2018", "\u201C", "\u201D"})) return "; strings take plain double quotes";
  if (rest.starts_with("\u00A0")) return "; this is a no-break space";
  if (rest.starts_with("```")) return "; remove the Markdown fence";
  if (rest.starts_with('#')) return "; a comment starts with //, and a colour needs double quotes";
  if (starts_with_any(rest, {"NaN", "Infinity", "-Infinity"})) return "; a number must be finite";
  if (starts_with_any(rest, {"True", "False", "None"})) return "; write true, false or null";
  if (starts_with_any(rest, {".", "-."})) return "; a number needs a digit before its point, as in 0.5";
  if (says("unexpected end of input") || says("missing closing quote")) return "; the file is cut off";
  if (says("invalid literal")) return "; keys and strings need double quotes";
  if (!rest.starts_with(']') && !rest.starts_with('}') && (says("expected '}'") || says("expected ']'"))) {
    return "; is a comma missing before this?";
  }
  return "";
}

/// Receives nlohmann's SAX events.
class TreeBuilder {
 public:
  explicit TreeBuilder(const Document& document)
      : document_(document), text_(as_strict_json(document, plain_)), cursor_{text_.data(), 0, plain_.data()} {}

  Value build() {
    ParsePosition end{.at = text_.size()};
    nlohmann::json::sax_parse(SharedCursor{&cursor_}, SharedCursor{&end}, this);
    return std::move(root_);
  }

  bool null() { return add({}, take_token()); }
  bool boolean(bool truth) { return add(truth, take_token()); }
  bool number_integer(std::int64_t number) { return add(number, take_token()); }
  bool number_unsigned(std::uint64_t number) { return add(number, take_token()); }
  bool number_float(double number, const std::string& /*text*/) { return add(number, take_token()); }
  bool string(const std::string& text) {
    const Offset start = take_token();
    return add(string_at(start, text), start);
  }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(); }
  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_object() { return close(Value::object(std::move(open_.back().members))); }
  bool end_array() { return close(Value::array(std::move(open_.back().items))); }

  bool key(const std::string& text) {
    const Offset start = take_token();
    open_.back().members.push_back({string_at(start, text), {}, start});
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& error) {
    std::string_view complaint = error.what();
    const std::size_t dash = complaint.find(" - ");
    complaint.remove_prefix(dash != std::string_view::npos ? dash + 3 : complaint.find("] ") + 2);
    complaint = complaint.substr(0, complaint.find("; last read"));
    const Offset at = take_token();
    const std::string_view advice = syntax_advice(std::string_view(text_).substr(at), complaint);
    refuse_text(document_, at, fmt::format("not valid JSON: {:.200}{}", complaint, advice));
  }

 private:
  struct Container {
    Offset offset;
    std::vector<Value> items;
    std::vector<Member> members;
  };

  /// Only a plain run is parsed as empty though it is not.
  std::string string_at(std::size_t start, const std::string& parsed) const {
    return parsed.empty() ? text_.substr(start + 1, token_end_ - start - 2) : parsed;
  }

  /// Where the token that the parser has just read begins.
  Offset take_token() {
    std::size_t start = token_end_;
    while (is_json_blank(text_[start]) || text_[start] == ',' || text_[start] == ':') ++start;
    token_end_ = cursor_.at;
    return static_cast<Offset>(std::min(start, token_end_));
  }

  bool open() {
    const Offset offset = take_token();
    if (std::cmp_greater_equal(open_.size(), limits::nesting)) {
      refuse_text(document_, offset, fmt::format("nested deeper than the limit of {} levels", limits::nesting));
    }
    open_.push_back({offset});
    return true;
  }

  bool close(Value container) {
    take_token();
    const Offset offset = open_.back().offset;
    open_.pop_back();
    return add(std::move(container), offset);
  }

  bool add(Value value, Offset offset) {
    value.set_offset(offset);
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().members.empty()) {
      open_.back().items.push_back(std::move(value));
    } else {
      open_.back().members.back().value = std::move(value);
    }
    return true;
  }

  const Document& document_;
  std::vector<PlainRun> plain_;
  std::string text_;
  ParsePosition cursor_;
  std::size_t token_end_ = 0;
  std::vector<Container> open_;
  Value root_;
};

}  // namespace

Document parse_json(ByteView bytes, std::string name) {
  Document document{.name = std::move(name)};
  try {
    document.text = decode_text(bytes);
  } catch (const Error& error) {
    throw error.at({.file = document.name});
  }
  if (trimmed(document.text).empty()) refuse_text(document, 0, "the file is empty");
  document.root = TreeBuilder(document).build();
  return document;
}

}  // namespace offstage::spec
