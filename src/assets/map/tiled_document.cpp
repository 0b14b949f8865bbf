#include "assets/map/tiled_document.hpp"

#include <algorithm>
#include <pugixml.hpp>
#include <utility>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "spec/json.hpp"

namespace offstage::assets {
namespace {

/// Puts quotes in place of the brackets of each `"data": [1, 2]`, as a value for each cell would take ten times the
/// memory. Every offset stays as it was.
std::string with_quoted_data(std::string text) {
  constexpr std::string_view key = R"("data")";
  constexpr std::string_view blanks = " \t\r\n";
  for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
    const std::size_t colon = text.find_first_not_of(blanks, at + key.size());
    if (colon == std::string::npos || text[colon] != ':') continue;
    const std::size_t open = text.find_first_not_of(blanks, colon + 1);
    if (open == std::string::npos || text[open] != '[') continue;
    const std::size_t close = text.find_first_not_of(",0123456789 \t\r\n", open + 1);
    if (close == std::string::npos || text[close] != ']') continue;
    for (at = open; at < close; ++at) text[at] = std::max(text[at], ' ');
    text[open] = text[close] = '"';
  }
  return text;
}

class TiledXmlReader {
 public:
  explicit TiledXmlReader(const spec::Document& document) : document_(document) {}

  spec::Value read() {
    pugi::xml_document xml;
    const pugi::xml_parse_result result =
        xml.load_buffer(document_.text.data(), document_.text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!result) refuse(result.offset, "not valid XML: " + lower_case(result.description()));
    return object_of(xml.document_element(), 0);
  }

 private:
  using Members = std::vector<spec::Member>;

  [[noreturn]] void refuse(std::ptrdiff_t at, std::string message) const {
    throw Error(Fault::input, document_.locate({{static_cast<spec::Offset>(at), std::move(message)}}));
  }

  static spec::Value placed(spec::Value value, pugi::xml_node element) {
    value.set_offset(static_cast<spec::Offset>(element.offset_debug() - 1));
    return value;
  }

  static std::string_view type_of(std::string_view tag) { return tag == "layer" ? "tilelayer" : tag; }

  /// The list that an element joins in JSON, or nothing.
  static std::string_view list_of(std::string_view tag, std::string_view parent) {
    const bool is_layer = tag == "layer" || tag == "objectgroup" || tag == "imagelayer" || tag == "group";
    if (is_layer) return parent == "map" || parent == "group" ? "layers" : "";
    if (tag == "tileset" && parent == "map") return "tilesets";
    if (tag == "tile" && parent == "tileset") return "tiles";
    if (tag == "object" && parent == "objectgroup") return "objects";
    if (tag == "frame" && parent == "animation") return "animation";
    return tag == "chunk" ? "chunks" : "";
  }

  /// The oldest encoding has an element for each cell.
  static std::string data_in(pugi::xml_node element) {
    std::string text;
    for (const pugi::xml_node part : element.children()) {
      if (part.type() != pugi::node_element) text += part.value();
      if (std::string_view(part.name()) == "tile") text.append(part.attribute("gid").as_string("0")) += ',';
    }
    return text;
  }

  static void add_image(pugi::xml_node image, Members& members) {
    const auto add = [&](std::string key, const char* text) {
      if (*text != '\0') members.push_back({std::move(key), placed(text, image)});
    };
    add("image", image.attribute("source").value());
    add("imagewidth", image.attribute("width").value());
    add("transparentcolor", image.attribute("trans").value());
    add("imagedata", image.child_value("data"));
  }

  /// Those that JSON keeps in the parent's object go there.
  void add_parts(pugi::xml_node element, int depth, Members& members) {
    if (depth >= limits::nesting)
      refuse(element.offset_debug() - 1, fmt::format("nested deeper than the limit of {} levels", limits::nesting));
    const std::string_view own = element.name();
    for (const pugi::xml_attribute attribute : element.attributes()) {
      if (++values_ > limits::values)
        refuse(element.offset_debug() - 1, fmt::format("more values than the limit of {}", limits::values));
      members.push_back({attribute.name(), placed(attribute.value(), element)});
    }
    if (own == "text") members.push_back({"text", placed(data_in(element), element)});
    if (own == "chunk" || (own == "data" && element.child("chunk").empty()))
      members.push_back({"data", placed(data_in(element), element)});
    Members lists;
    for (const pugi::xml_node child : element.children()) {
      const std::string_view tag = child.name();
      if (const std::string_view key = list_of(tag, own); !key.empty()) {
        auto list = std::ranges::find(lists, key, &spec::Member::key);
        if (list == lists.end()) list = lists.insert(list, {std::string(key), placed(spec::Value::array(), child)});
        list->value.push(object_of(child, depth + 1));
      } else if (tag == "image") {
        add_image(child, members);
      } else if (tag == "data" || tag == "animation") {
        add_parts(child, depth + 1, members);
      } else if (tag == "tileoffset" || tag == "text" || (own == "template" && !tag.empty())) {
        members.push_back({std::string(tag), object_of(child, depth + 1)});
      }
    }
    std::ranges::move(lists, std::back_inserter(members));
  }

  spec::Value object_of(pugi::xml_node element, int depth) {
    Members members{{"type", placed(type_of(element.name()), element)}};
    add_parts(element, depth, members);
    return placed(spec::Value::object(std::move(members)), element);
  }

  const spec::Document& document_;
  std::int64_t values_ = 0;
};

}  // namespace

TiledDocument parse_tiled(ByteView bytes, std::string name) {
  TiledDocument document{{.name = std::move(name), .text = decode_text(bytes)}};
  spec::Document& source = document.source;
  if (trimmed(source.text).starts_with('<')) {
    document.from_xml = TiledXmlReader(source).read();
    return document;
  }
  try {
    source.root = spec::parse_json(as_bytes(with_quoted_data(source.text)), source.name).root;
  } catch (const Error&) {
    // Only the text as it was written has the mistake's line.
    source.root = spec::parse_json(bytes, source.name).root;
  }
  return document;
}

}  // namespace offstage::assets
