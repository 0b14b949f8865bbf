#pragma once

#include <utility>
#include <vector>

#include "spec/value.hpp"

namespace offstage::spec {

/// A list or an object with `change(key, part)` for each part. It copies no part, so taking a long list apart is
/// linear.
template <class Change>
Value with_parts(const Value& whole, const Change& change) {
  if (!whole.is_array() && !whole.is_object()) return whole;
  std::vector<Value> items;
  for (const Value& item : whole.items()) items.push_back(change("", item));
  std::vector<Member> members;
  for (const auto& [key, value, offset] : whole.members()) members.push_back({key, change(key, value), offset});
  Value changed = whole.is_array() ? Value::array(std::move(items)) : Value::object(std::move(members));
  changed.set_offset(whole.offset());
  return changed;
}

}  // namespace offstage::spec
