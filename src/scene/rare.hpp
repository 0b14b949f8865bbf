#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "spec/field_table.hpp"

namespace offstage::scene {

/// A struct that few nodes write, and that takes no memory in the others. Copies share it, so it is only filled while
/// its owner is read.
template <class T>
class Rare {
 public:
  using Type = T;

  /// Null unless it was written.
  const T* get() const { return written_.get(); }
  /// Its defaults, unless it was written.
  const T* operator->() const {
    static const T defaults;
    return written_ ? written_.get() : &defaults;
  }
  T& fill() {
    if (!written_) written_ = std::make_shared<T>();
    return *written_;
  }

 private:
  std::shared_ptr<T> written_;
};

/// As `spec::fields_of`, for a member that is Rare.
template <auto member, class Of = spec::MemberOf<decltype(member)>>
spec::Fields<typename Of::Owner> rare_fields_of() {
  const spec::Field::Step step = [](void* owner) -> void* {
    return &(static_cast<typename Of::Owner*>(owner)->*member).fill();
  };
  std::vector<spec::Field> fields = Of::Type::Type::table().fields();
  for (spec::Field& each : fields) each.path.insert(each.path.begin(), step);
  return spec::Fields<typename Of::Owner>(std::move(fields));
}

}  // namespace offstage::scene

template <class T>
struct offstage::spec::Codec<offstage::scene::Rare<T>> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::Rare<T>& result) {
    Codec<T>::read(reader, value, range, result.fill());
  }
  static Form form(Schema& schema, const Range& range) { return Codec<T>::form(schema, range); }
};
