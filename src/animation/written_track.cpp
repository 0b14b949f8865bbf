#include "animation/written_track.hpp"

#include "spec/with_parts.hpp"

namespace offstage::animation {

using spec::Value;
using spec::with_parts;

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
