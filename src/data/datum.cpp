#include "data/datum.hpp"

#include <algorithm>
#include <charconv>

namespace offstage::data {

Datum Datum::of(const spec::Value& value, const spec::Document& document) {
  if (value.is_string()) return {.kind = Kind::string, .text = value.string(), .home = value.home()};
  if (value.is_boolean()) return of_truth(value.boolean());
  Datum datum{.kind = value.kind()};
  if (value.is_number()) {
    datum.number = value.number();
    const std::string_view rest = document.text_from(value.offset());
    datum.text = rest.substr(0, rest.find_first_not_of("0123456789+-.eE"));
    if (datum.text.empty()) datum.text = value.describe();  // It was built, not parsed.
  }
  for (const spec::Value& item : value.items()) datum.items.push_back(of(item, document));
  for (const spec::Member& member : value.members()) {
    datum.keys.push_back(member.key);
    datum.items.push_back(of(member.value, document));
  }
  return datum;
}

bool Datum::is_true() const { return kind == Kind::string ? !text.empty() : number != 0 || !items.empty(); }

const Datum* Datum::find(std::string_view key) const {
  std::size_t index = items.size();
  if (kind == Kind::object) {
    index = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
  } else if (std::from_chars(key.data(), key.data() + key.size(), index).ptr != key.data() + key.size()) {
    return nullptr;
  }
  return index < items.size() ? &items[index] : nullptr;
}

std::string Datum::describe() const { return kind == Kind::number ? text : to_value(0).describe(); }

spec::Value Datum::to_value(spec::Offset offset) const {
  spec::Value value;
  switch (kind) {
    case Kind::null: break;
    case Kind::boolean: value = number != 0; break;
    case Kind::number: value = number; break;
    case Kind::string: value = text; break;
    case Kind::array:
      value = spec::Value::array();
      for (const Datum& item : items) value.push(item.to_value(offset));
      break;
    case Kind::object: {
      std::vector<spec::Member> members;
      members.reserve(items.size());
      for (std::size_t i = 0; i < items.size(); ++i) members.push_back({keys[i], items[i].to_value(offset), offset});
      value = spec::Value::object(std::move(members));
    }
  }
  value.set_offset(offset);
  value.set_home(home);
  value.mark_as_data();
  return value;
}

void Datum::add_to(Hasher& hasher) const {
  hasher.add(kind).add(text).add(items.size());
  for (const std::string& key : keys) hasher.add(key);
  for (const Datum& item : items) item.add_to(hasher);
}

}  // namespace offstage::data
