#pragma once

#include <functional>

#include "spec/field_table.hpp"

namespace offstage::spec {

/// The names of the types that have a key.
using TypesWithKey = std::function<std::vector<std::string_view>(std::string_view key)>;

/// As read_object, for one type among several: a key of another type is called that, and not a slip.
bool read_typed_object(Reader& reader, const Value& value, std::span<const Target> targets,
                       std::span<const std::string_view> skipped, const TypesWithKey& types_with);

/// The result refers to `kinds`.
template <class Base>
TypesWithKey types_among(std::span<const Kind<Base>> kinds) {
  return [kinds](std::string_view key) {
    std::vector<std::string_view> types;
    for (const Kind<Base>& kind : kinds) {
      for (const Field& field : kind.table().fields()) {
        if (field.name == key) types.push_back(kind.name);
      }
    }
    return types;
  };
}

}  // namespace offstage::spec
