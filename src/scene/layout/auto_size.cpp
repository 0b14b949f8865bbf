#include "scene/layout/auto_size.hpp"

#include <optional>

std::optional<std::string> offstage::scene::AutoSize::audit_empty(const Room& room) const {
  if ((!is_auto[0] || room.width) && (!is_auto[1] || room.height)) return std::nullopt;
  return R"(a side that is "auto" is 0 here: the node has no "layout" to hug, and is neither grown nor stretched)";
}

namespace offstage::spec {
namespace {

bool is_auto(const Value& value) { return value.is_string() && value.string() == "auto"; }

bool mentions_auto(const Value& value) {
  return is_auto(value) || std::ranges::any_of(value.items(), mentions_auto) ||
         std::ranges::any_of(value.members(), mentions_auto, &Member::value);
}

/// Goes through the keys of an animation too, whose pairs must agree.
Value with_zero_for_auto(Reader& reader, const Value& value, std::optional<std::array<bool, 2>>& sides) {
  const std::span<const Value> items = value.items();
  const bool is_pair = items.size() == 2 && std::ranges::all_of(items, [](const Value& item) {
                         return item.is_string() || item.is_number();
                       });
  if (is_pair) {
    const std::array own{is_auto(items[0]), is_auto(items[1])};
    if (sides.value_or(own) != own) reader.fail(value, R"(a side that is "auto" must be so at every time)");
    sides = own;
  }
  Value plain = value.is_array() ? Value::array() : value.is_object() ? Value::object() : value;
  for (const Value& item : items) {
    Value copy = is_pair && is_auto(item) ? Value(0) : with_zero_for_auto(reader, item, sides);
    copy.set_offset(item.offset());
    plain.push(std::move(copy));
  }
  for (const Member& member : value.members()) plain.set(member.key, with_zero_for_auto(reader, member.value, sides));
  plain.set_offset(value.offset());
  return plain;
}

}  // namespace

void Codec<scene::AutoSize>::read(Reader& reader, const Value& value, const Range& range, scene::AutoSize& result) {
  if (!mentions_auto(value)) return spec::read(reader, value, result.lengths, range);
  std::optional<std::array<bool, 2>> sides;
  spec::read(reader, with_zero_for_auto(reader, value, sides), result.lengths, range);
  result.is_auto = sides.value_or(result.is_auto);
}

Form Codec<scene::AutoSize>::form(Schema& schema, const Range& range) {
  const Form side = either(Codec<Length>::form(schema, range), choice_form(names("auto")));
  return animation::animated_form(schema, list_form(side, 2, 2));
}

}  // namespace offstage::spec
