#include "spec/document.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "spec/json.hpp"

namespace offstage::spec {
namespace {

void append_pointer_key(std::string& pointer, std::string_view key) {
  pointer += '/';
  for (const char letter : key) {
    if (letter == '~' || letter == '/') {
      pointer += letter == '~' ? "~0" : "~1";
    } else {
      pointer += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
    }
  }
}

/// Offsets rise through a parsed tree, so the way down to one is a search at each level.
std::string pointer_to(const Value& root, Offset offset) {
  std::string pointer;
  const Value* value = &root;
  while (true) {
    const auto items = value->items();
    const auto members = value->members();
    const auto item = std::ranges::upper_bound(items, offset, {}, &Value::offset);
    const auto member = std::ranges::upper_bound(members, offset, {}, &Member::offset);
    if (item != items.begin()) {
      pointer += fmt::format("/{}", item - items.begin() - 1);
      value = &item[-1];
    } else if (member != members.begin()) {
      append_pointer_key(pointer, member[-1].key);
      value = &member[-1].value;
    } else {
      return pointer;
    }
  }
}

/// `remarks` are in order.
std::vector<Diagnostic> locate_in_own_file(const Document& document, std::span<Remark> remarks, Offset start) {
  const std::string& text = document.text;
  const std::string& name = document.name;
  const Value& root = document.root;
  // Once variables have changed the tree, only the text still has the shape that was written.
  const Value parsed = root.is_data() && !remarks.empty() ? parse_json(as_bytes(text), name).root : Value();
  const Value& written = root.is_data() ? parsed : root;

  std::vector<Diagnostic> diagnostics;
  // A binary file has values but no lines.
  const int first = text.empty() && !root.is_null() ? 0 : 1;
  Place place{.file = name, .line = first, .column = first};
  std::size_t at = 0;
  for (Remark& remark : remarks) {
    for (; at < remark.offset - start && at < text.size(); ++at) {
      if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) {
        ++place.line;
        place.column = 1;
      } else if ((static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80U) {
        ++place.column;
      }
    }
    place.pointer = (root.is_data() ? "" : document.root_pointer) + pointer_to(written, remark.offset - start);
    diagnostics.push_back({place, std::move(remark.message)});
  }
  return diagnostics;
}

}  // namespace

std::string_view Document::text_from(Offset offset) const {
  const auto next = std::ranges::upper_bound(included, offset, {}, &Included::start);
  if (next != included.begin()) return next[-1].document->text_from(offset - next[-1].start);
  return std::string_view(text).substr(std::min<std::size_t>(offset, text.size()));
}

std::vector<Diagnostic> Document::locate(std::vector<Remark> remarks) const {
  std::sort(remarks.begin(), remarks.end());
  remarks.erase(std::unique(remarks.begin(), remarks.end()), remarks.end());
  const auto first_of = [&](std::size_t file) {
    if (file == included.size()) return remarks.end();
    return std::ranges::lower_bound(remarks, included[file].start, {}, &Remark::offset);
  };
  std::vector<Diagnostic> diagnostics = locate_in_own_file(*this, {remarks.begin(), first_of(0)}, 0);
  for (std::size_t file = 0; file < included.size(); ++file) {
    const auto& [start, document] = included[file];
    std::ranges::move(locate_in_own_file(*document, {first_of(file), first_of(file + 1)}, start),
                      std::back_inserter(diagnostics));
  }
  return diagnostics;
}

}  // namespace offstage::spec
