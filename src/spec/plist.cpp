#include "spec/plist.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>
#include <utility>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "spec/plist_binary.hpp"

namespace offstage::spec {
namespace {

bool is_binary_plist(ByteView bytes) { return as_text(bytes).starts_with("bplist"); }

std::optional<double> number_in(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  // As when it was copied from C source: the engine stops at the letter.
  if (text.ends_with('f')) text.remove_suffix(1);
  double number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

/// Comments and CDATA sections split an element's text into parts.
std::string text_of(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node part : element.children()) {
    if (part.type() != pugi::node_element) text += part.value();
  }
  return text;
}

class XmlPlistReader {
 public:
  explicit XmlPlistReader(const Document& document) : document_(document) {}

  Value read() {
    const std::string& text = document_.text;
    if (trimmed(text).empty()) refuse(0, "the file is empty");
    // The parser would take it for the end of the file.
    if (const std::size_t zero = text.find('\0');
        zero != std::string::npos && text.rfind("</plist>", zero) == std::string::npos)
      refuse(static_cast<Offset>(zero), "a zero byte: this is not a property list");
    pugi::xml_document xml;
    const pugi::xml_parse_result result = xml.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (result.status == pugi::status_no_document_element) refuse(0, "not a property list: it is not XML or binary");
    if (!result) {
      const auto at = static_cast<Offset>(result.offset);
      const bool is_at_end = text.find('<', at + 1) == std::string::npos;
      refuse(at, fmt::format("not valid XML: {}{}", lower_case(result.description()),
                             is_at_end && !trimmed(text).ends_with("</plist>") ? "; the file is cut off" : ""));
    }
    const pugi::xml_node top = xml.document_element();
    if (std::string_view(top.name()) != "plist") return value_of(top, 0);
    const pugi::xml_node root = element_from(top.first_child());
    if (root.empty()) refuse(offset_of(top), "the property list is empty");
    if (const pugi::xml_node second = element_from(root.next_sibling()); !second.empty())
      refuse(offset_of(second), "a <plist> holds only one value");
    return value_of(root, 0);
  }

 private:
  [[noreturn]] void refuse(Offset at, std::string message) const {
    throw Error(Fault::input, document_.locate({{at, std::move(message)}}));
  }

  /// Of the `<` before its name.
  static Offset offset_of(pugi::xml_node element) { return static_cast<Offset>(element.offset_debug() - 1); }

  /// The node or the first element after it. The engine passes over text between elements.
  static pugi::xml_node element_from(pugi::xml_node node) {
    while (!node.empty() && node.type() != pugi::node_element) node = node.next_sibling();
    return node;
  }

  Value value_of(pugi::xml_node element, int depth) {
    if (++values_ > limits::values)
      refuse(offset_of(element), fmt::format("more values than the limit of {}", limits::values));
    const std::string_view tag = element.name();
    const bool is_container = tag == "dict" || tag == "array";
    if (is_container && depth >= limits::nesting)
      refuse(offset_of(element), fmt::format("nested deeper than the limit of {} levels", limits::nesting));
    Value value;
    if (is_container) {
      value = tag == "dict" ? dictionary(element, depth + 1) : array(element, depth + 1);
    } else {
      value = scalar(element, tag);
    }
    value.set_offset(offset_of(element));
    return value;
  }

  Value scalar(pugi::xml_node element, std::string_view tag) const {
    if (tag == "true" || tag == "false") return tag == "true";
    std::string text = text_of(element);
    if (tag == "string" || tag == "date") return text;
    if (tag == "data") {
      std::erase_if(text, [](char letter) { return static_cast<unsigned char>(letter) <= ' '; });
      return text;
    }
    if (tag != "real" && tag != "integer")
      refuse(offset_of(element), fmt::format("expected a property list's value, not the element {}", in_quotes(tag)));
    // The engine reads an empty number as 0. Other text stays text, and fails only if it is needed as a number.
    if (trimmed(text).empty()) return 0;
    const std::optional<double> number = number_in(text);
    return number ? Value(*number) : Value(std::move(text));
  }

  Value array(pugi::xml_node element, int depth) {
    std::vector<Value> items;
    for (auto item = element_from(element.first_child()); !item.empty(); item = element_from(item.next_sibling()))
      items.push_back(value_of(item, depth));
    return Value::array(std::move(items));
  }

  Value dictionary(pugi::xml_node element, int depth) {
    std::vector<Member> members;
    for (pugi::xml_node key = element_from(element.first_child()); !key.empty();) {
      if (std::string_view(key.name()) != "key")
        refuse(offset_of(key), fmt::format("expected a <key>, not the element {}", in_quotes(key.name())));
      const pugi::xml_node value = element_from(key.next_sibling());
      if (value.empty() || std::string_view(value.name()) == "key")
        refuse(offset_of(key), fmt::format("the key {} has no value", in_quotes(text_of(key))));
      members.push_back({text_of(key), value_of(value, depth), offset_of(key)});
      key = element_from(value.next_sibling());
    }
    return Value::object(std::move(members));
  }

  const Document& document_;
  std::int64_t values_ = 0;
};

}  // namespace

bool looks_like_plist(ByteView bytes) {
  // White space, and the bytes of byte-order marks and UTF-16.
  constexpr std::string_view skipped{" \t\r\n\xEF\xBB\xBF\xFE\xFF\0", 10};
  const std::size_t first = as_text(bytes).find_first_not_of(skipped);
  return is_binary_plist(bytes) || (first != std::string_view::npos && bytes[first] == '<');
}

Document parse_plist(ByteView bytes, std::string name) {
  Document document{.name = std::move(name)};
  try {
    if (is_binary_plist(bytes)) {
      document.root = read_binary_plist(bytes);
    } else {
      document.text = decode_text(bytes);
      document.root = XmlPlistReader(document).read();
    }
  } catch (const Error& error) {
    throw error.at({.file = document.name});
  }
  return document;
}

std::optional<double> loose_number(const Value& value) {
  if (value.is_string()) return number_in(value.string());
  if (value.is_boolean()) return value.boolean() ? 1 : 0;
  return value.is_number() ? std::optional(value.number()) : std::nullopt;
}

}  // namespace offstage::spec
