#include "assets/fonts/bmfont_records.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "spec/json.hpp"

namespace offstage::assets {
namespace {

using BmVisitor = std::function<void(const BmRecord&)>;

constexpr std::string_view bm_blanks = " \t";

/// Removes from `text` all before `end`, and `skipped` more.
std::string_view take_before(std::string_view& text, std::size_t end, std::size_t skipped = 0) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), taken.size() + skipped));
  return taken;
}

/// Nothing is escaped, as in `letter="""`, so only a quote that ends a word ends a value.
std::string_view take_bm_value(std::string_view& line) {
  if (!line.starts_with('"')) return take_before(line, line.find_first_of(bm_blanks));
  line.remove_prefix(1);
  std::size_t end = line.find('"');
  while (end < line.size() - 1 && bm_blanks.find(line[end + 1]) == std::string_view::npos)
    end = line.find('"', end + 1);
  return take_before(line, end, 1);
}

void read_bm_text(std::string_view text, const BmVisitor& visit) {
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const bool lacks_line_end = end == text.size();
    std::string_view line = trimmed(take_before(text, end, text.substr(end).starts_with("\r\n") ? 2 : 1));
    BmRecord record{take_before(line, line.find_first_of(bm_blanks)), number, {}, lacks_line_end};
    while (line.find('=') != std::string_view::npos) {
      const std::string_view key = trimmed(take_before(line, line.find('='), 1));
      record.fields.emplace_back(key.substr(key.find_last_of(bm_blanks) + 1), take_bm_value(line));
    }
    visit(record);
  }
}

/// Gives the line of each offset in turn.
auto bm_line_counter(std::string_view text) {
  return [text, line = 1, counted = std::ptrdiff_t{0}](std::ptrdiff_t offset) mutable {
    offset = std::clamp(offset, counted, std::ssize(text));
    return line +=
           static_cast<int>(std::count(text.begin() + std::exchange(counted, offset), text.begin() + offset, '\n'));
  };
}

/// A list of numbers is joined as the other forms write it.
std::string bm_json_text(const spec::Value& value) {
  if (value.is_string()) return value.string();
  if (!value.is_array()) return spec::write_json(value);
  std::string joined;
  for (const spec::Value& item : value.items()) {
    if (item.is_number()) joined += (joined.empty() ? "" : ",") + spec::write_json(item);
  }
  return joined;
}

void read_bm_json(const spec::Document& document, const BmVisitor& visit) {
  auto line_at = bm_line_counter(document.text);
  const auto visit_object = [&](std::string_view tag, const spec::Value& object) {
    BmRecord record{tag, line_at(object.offset())};
    for (const spec::Member& field : object.members()) record.fields.emplace_back(field.key, bm_json_text(field.value));
    visit(record);
  };
  for (const spec::Member& part : document.root.members()) {
    const bool is_list = part.key == "pages" || part.key == "chars" || part.key == "kernings";
    if (!is_list) visit_object(part.key, part.value);
    const std::span<const spec::Value> items = is_list ? part.value.items() : std::span<const spec::Value>();
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (part.key == "pages" && items[i].is_string()) {
        visit({"page", line_at(items[i].offset()), {{"id", std::to_string(i)}, {"file", items[i].string()}}});
      } else {
        visit_object(std::string_view(part.key).substr(0, part.key.size() - 1), items[i]);
      }
    }
  }
}

void read_bm_xml(std::string_view text, const std::string& name, const BmVisitor& visit) {
  auto line_at = bm_line_counter(text);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!parsed) {
    throw bad_input("the font's XML is cut off or damaged: {}", lower_case(parsed.description()))
        .at({.file = name, .line = line_at(parsed.offset)});
  }
  const auto visit_element = [&](const pugi::xml_node& element) {
    BmRecord record{element.name(), line_at(element.offset_debug())};
    for (const pugi::xml_attribute& field : element.attributes())
      record.fields.emplace_back(field.name(), field.value());
    visit(record);
  };
  for (const pugi::xml_node& part : document.document_element()) {
    visit_element(part);
    for (const pugi::xml_node& member : part) visit_element(member);
  }
}

struct BmField {
  std::string_view key;
  std::size_t bytes;
  bool is_signed = false;
};

std::string_view take_bm_bytes(std::string_view& data, std::size_t count) {
  if (data.size() < count) throw bad_input("the font file is cut off");
  return take_before(data, count);
}

std::int64_t take_bm_number(std::string_view& data, std::size_t bytes, bool is_signed = false) {
  std::int64_t value = 0;
  const ByteView digits = as_bytes(take_bm_bytes(data, bytes));
  for (std::size_t i = 0; i < bytes; ++i) value |= std::int64_t{digits[i]} << (8 * i);
  return is_signed && digits.back() >= 0x80 ? value - (std::int64_t{1} << (8 * bytes)) : value;
}

BmRecord take_bm_record(std::string_view& data, std::string_view tag, std::initializer_list<BmField> fields) {
  BmRecord record{tag};
  for (const auto& [key, bytes, is_signed] : fields) {
    record.fields.emplace_back(key, std::to_string(take_bm_number(data, bytes, is_signed)));
  }
  return record;
}

void read_bm_block(std::int64_t type, std::string_view data, const BmVisitor& visit) {
  const auto take_name = [&] { return take_before(data, data.find('\0'), 1); };
  if (type == 1) {
    BmRecord info = take_bm_record(data, "info", {{"size", 2, true}});
    // The flags are smooth, unicode, italic and bold from the top bit. Some tools count from the bottom.
    const auto flags = static_cast<unsigned>(take_bm_number(data, 1));
    const auto add_flag = [&](std::string_view key, unsigned bits) {
      info.fields.emplace_back(key, (flags & bits) != 0 ? "1" : "0");
    };
    add_flag("unicode", 0x42);
    add_flag("italic", 0x24);
    add_flag("bold", 0x10);
    info.fields.emplace_back("charset", std::to_string(take_bm_number(data, 1)));
    take_bm_bytes(data, 10);
    info.fields.emplace_back("face", take_name());
    visit(info);
  } else if (type == 2) {
    visit(take_bm_record(
        data, "common",
        {{"lineHeight", 2}, {"base", 2}, {"scaleW", 2}, {"scaleH", 2}, {"pages", 2}, {"packed", 1}, {"alphaChnl", 1}}));
  } else if (type == 3) {
    for (int id = 0; !data.empty(); ++id)
      visit({"page", 0, {{"id", std::to_string(id)}, {"file", std::string(take_name())}}});
  } else if (type == 4) {
    while (!data.empty()) {
      visit(take_bm_record(data, "char",
                           {{"id", 4, true},
                            {"x", 2},
                            {"y", 2},
                            {"width", 2},
                            {"height", 2},
                            {"xoffset", 2, true},
                            {"yoffset", 2, true},
                            {"xadvance", 2, true},
                            {"page", 1},
                            {"chnl", 1}}));
    }
  } else if (type == 5) {
    while (!data.empty())
      visit(take_bm_record(data, "kerning", {{"first", 4, true}, {"second", 4, true}, {"amount", 2, true}}));
  }
}

void read_bm_binary(std::string_view data, const BmVisitor& visit) {
  if (const std::int64_t version = take_bm_number(data, 1); version != 3) {
    throw bad_input("version {} of binary BMFont is not supported; only version 3 is", version);
  }
  while (!data.empty()) {
    const std::int64_t type = take_bm_number(data, 1);
    const auto bytes = static_cast<std::size_t>(take_bm_number(data, 4));
    read_bm_block(type, take_bm_bytes(data, bytes), visit);
  }
}

}  // namespace

bool BmRecord::has(std::string_view key) const {
  return std::ranges::any_of(fields, [&](const auto& field) { return field.first == key; });
}

const std::string& BmRecord::text(std::string_view key) const {
  for (const auto& [name, value] : fields) {
    if (name == key) return value;
  }
  throw bad_input("this {} has no {}; the file may be cut off", in_quotes(tag), in_quotes(key));
}

int BmRecord::number(std::string_view key, std::optional<int> otherwise) const {
  return static_cast<int>(std::lround(exact_number(key, otherwise)));
}

double BmRecord::exact_number(std::string_view key, std::optional<double> otherwise) const {
  if (otherwise && !has(key)) return *otherwise;
  const std::string_view digits = trimmed(text(key));
  double value = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value);
  if (failure != std::errc() || end != digits.end() || !std::isfinite(value)) {
    throw bad_input("{} must be a number, not {}", in_quotes(key), in_quotes(digits));
  }
  if (std::abs(value) > limits::bmfont_number)
    throw bad_input("{} is {}, over the limit of {}", in_quotes(key), value, limits::bmfont_number);
  return value;
}

void read_bm_records(ByteView file, const std::string& name, const BmVisitor& visit) {
  const BmVisitor placed = [&](const BmRecord& record) {
    try {
      visit(record);
    } catch (const Error& error) {
      throw error.at({.file = name, .line = record.line});
    }
  };
  if (as_text(file).starts_with("BMF")) return read_bm_binary(as_text(file).substr(3), placed);
  const std::string text = decode_text(file);
  if (trimmed(text).starts_with('{')) return read_bm_json(spec::parse_json(file, name), placed);
  trimmed(text).starts_with('<') ? read_bm_xml(text, name, placed) : read_bm_text(text, placed);
}

}  // namespace offstage::assets
