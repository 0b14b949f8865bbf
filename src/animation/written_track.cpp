#include "animation/written_track.hpp"

#include <utility>

namespace offstage::animation {
namespace {

using spec::Value;

/// A list or an object with `change(key, part)` for each part. It copies no part, so taking a long list apart is
/// linear.
template <class Change>
Value with_parts(const Value& whole, const Change& change) {
  if (!whole.is_array() && !whole.is_object()) return whole;
  std::vector<Value> items;
  for (const Value& item : whole.items()) items.push_back(change("", item));
  std::vector<spec::Member> members;
  for (const auto& [key, value, offset] : whole.members()) members.push_back({key, change(key, value), offset});
  Value changed = whole.is_array() ? Value::array(std::move(items)) : Value::object(std::move(members));
  changed.set_offset(whole.offset());
  return changed;
}

}  // namespace

const Value& first_value_of(const Value& written) {
  if (const Value* ends = written.find("random"); ends != nullptr && !ends->items().empty())
    return ends->items().front();
  const Value* keys = written.find("keys");
  return keys != nullptr && !keys->items().empty() ? keys->items().front().place_of("value") : written;
}

Value with_values(const Value& track, const std::function<Value(const Value&)>& change) {
  const auto in_end = [&](std::string_view /*key*/, const Value& end) { return change(end); };
  const auto in_key = [&](std::string_view /*key*/, const Value& key) {
    return with_parts(key,
                      [&](std::string_view name, const Value& part) { return name == "value" ? change(part) : part; });
  };
  return with_parts(track, [&](std::string_view name, const Value& part) {
    if (name == "random" && part.is_array()) return with_parts(part, in_end);
    return name == "keys" && part.is_array() ? with_parts(part, in_key) : part;
  });
}

}  // namespace offstage::animation
