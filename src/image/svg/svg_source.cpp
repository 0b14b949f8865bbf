#include "image/svg/svg_source.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "base/strings/xml_root.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/unwrap.hpp"

namespace offstage::image {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The text between the quotes that `text` starts with, if it does.
std::optional<std::string_view> quoted_start(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('\'')) return std::nullopt;
  return text.substr(1, text.find(text.front(), 1) - 1);
}

std::string xml_as_utf8(ByteView file) {
  const std::string_view text = as_text(file);
  const std::string_view declaration = text.substr(0, text.starts_with("<?xml") ? text.find('>') : 0);
  const std::size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
  const std::string encoding = quote != nowhere ? lower_case(*quoted_start(declaration.substr(quote))) : "utf-8";
  // A file with no byte-order mark whose declaration can be read is not UTF-16, whatever that says.
  if (encoding.starts_with("utf")) return decode_text(file);
  Converted converted = convert_to_utf8(file, encoding);
  if (!converted.is_whole) throw damaged("SVG", fmt::format("it is not in {}, as it says", in_quotes(encoding)));
  return std::move(converted.text);
}

/// Those that a document type declares. The XML parser knows none, and Illustrator writes them.
class Entities {
 public:
  explicit Entities(std::string_view prolog) {
    constexpr std::string_view keyword = "<!ENTITY";
    for (std::size_t at = prolog.find(keyword); at != nowhere; at = prolog.find(keyword, at + 1)) {
      const std::string_view rest = trimmed(prolog.substr(at + keyword.size()));
      const std::string_view name = rest.substr(0, rest.find_first_of(" \t\r\n"));
      entities_.try_emplace(name, Entity{quoted_start(trimmed(rest.substr(name.size())))});
    }
  }

  std::string expanded(std::string_view text) {
    std::string whole;
    whole.reserve(measure(text, 0));
    append(text, whole);
    return whole;
  }

 private:
  struct Entity {
    std::optional<std::string_view> value;  ///< Nothing if it lies in another file.
    std::optional<std::size_t> bytes{};
  };

  /// Gives `take` each stretch of plain text, and the entity after it or null.
  template <class Take>
  void split(std::string_view text, const Take& take) {
    constexpr std::array<std::string_view, 5> built_in{"amp", "lt", "gt", "quot", "apos"};
    constexpr std::size_t longest_name = 256;
    std::size_t done = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] != '<' && text[at] != '&') continue;
      const std::string_view rest = text.substr(at);
      if (rest.starts_with("<!--") || rest.starts_with("<![CDATA["))
        at = std::min(text.find(rest[2] == '-' ? "-->" : "]]>", at), text.size());
      if (rest.front() != '&') continue;
      const std::string_view name = rest.substr(1, rest.substr(0, longest_name).find_first_of("; \t\r\n<&\"'", 1) - 1);
      const bool is_reference = rest.substr(1 + name.size()).starts_with(';') && !name.starts_with('#');
      if (!is_reference || std::ranges::count(built_in, name) > 0) continue;
      const auto found = entities_.find(name);
      if (found == entities_.end())
        throw damaged("SVG", fmt::format("it does not declare the entity {}", in_quotes(name)));
      if (!found->second.value)
        throw bad_input("the SVG's entity {} lies in another file, which is not read", in_quotes(name));
      take(text.substr(done, at - done), &found->second);
      done = at + name.size() + 2;
    }
    take(text.substr(done), nullptr);
  }

  std::size_t measure(std::string_view text, int depth) {
    if (depth > limits::nesting)
      throw bad_input("the SVG's entities nest deeper than the limit of {}", limits::nesting);
    std::size_t bytes = 0;
    split(text, [&](std::string_view plain, Entity* entity) {
      // An empty one costs time too.
      if (entity != nullptr && !entity->bytes) entity->bytes = measure(*entity->value, depth + 1) + 8;
      bytes += plain.size() + (entity != nullptr ? *entity->bytes : 0);
      if (bytes > limits::svg_bytes)
        throw bad_input("the SVG comes to more than the limit of {} bytes", limits::svg_bytes);
    });
    return bytes;
  }

  void append(std::string_view text, std::string& whole) {
    split(text, [&](std::string_view plain, const Entity* entity) {
      whole += plain;
      if (entity != nullptr) append(*entity->value, whole);
    });
  }

  std::map<std::string_view, Entity> entities_;
};

}  // namespace

bool is_svg(ByteView file) {
  constexpr std::size_t head = 1 << 16;
  const Bytes inflated = inflated_start(file, head);
  const std::string root = xml_root_name(inflated.empty() ? file.first(std::min(file.size(), head)) : inflated);
  return root == "svg" || root.ends_with(":svg");
}

std::string svg_source(ByteView file) {
  const std::string text = is_wrapped(file) ? xml_as_utf8(unwrap(file, {}, limits::svg_bytes)) : xml_as_utf8(file);
  const std::string_view prolog = std::string_view(text).substr(0, xml_root_place(text));
  return std::string(prolog) + Entities(prolog).expanded(std::string_view(text).substr(prolog.size()));
}

}  // namespace offstage::image
