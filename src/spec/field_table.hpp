#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "spec/codec.hpp"

// One table of fields beside a struct drives its loading, its errors, its schema and its reference page:
//
//     const FieldTable<Stroke>& Stroke::table() {
//       static const FieldTable<Stroke> table("Stroke", "A line centred on the outline.", {
//           field<&Stroke::color>("color", "What it is painted with").required(),
//           field<&Stroke::width>("width", "In local pixels").at_least(0)});
//       return table;
//     }
//
// A member's initialiser is its only default. A struct may add `void finish(Reader&, const Value&)` for what no single
// field can check; members that failed still have their defaults there.
namespace offstage::spec {

/// One key, with its member's type erased.
struct Field {
  using Step = void* (*)(void*);

  std::string_view name;
  std::string_view help;
  void (*read)(Reader&, const Value&, const Range&, void* member);
  Form (*form)(Schema&, const Range&);
  Value (*write)(const void* member);
  std::vector<Step> path;  ///< From the owner to the member.
  Range range;
  bool required = false;

  void* member_of(void* owner) const;
};

/// One or more fields of Owner. The functions that narrow it apply to the last.
template <class Owner>
class Fields {
 public:
  explicit Fields(std::vector<Field> fields) : fields_(std::move(fields)) {}

  Fields& required() { return set(fields_.back().required, true); }
  Fields& at_least(double min) { return set(range().min, min); }
  Fields& above(double min) { return at_least(min).set(range().excludes_min, true); }
  Fields& between(double min, double max) { return at_least(min).up_to_limit(max).set(range().max_is_limit, false); }
  Fields& up_to_limit(double max) { return set(range().max, max); }
  Fields& min_items(std::size_t count) { return set(range().min_items, count); }

  const std::vector<Field>& fields() const { return fields_; }

 private:
  Range& range() { return fields_.back().range; }
  template <class T>
  Fields& set(T& setting, T value) {
    setting = value;
    return *this;
  }

  std::vector<Field> fields_;
};

/// A FieldTable with its struct's type erased.
class AnyTable {
 public:
  AnyTable(std::string_view heading, std::string_view help, std::shared_ptr<void> (*make_defaults)());

  std::string_view heading() const { return heading_; }
  const std::vector<Field>& fields() const { return fields_; }

  /// The schema of an object with these keys, and `other_keys` that are checked elsewhere. It adds a section to the
  /// reference page.
  Value describe(Schema& schema, int level, std::span<const std::string_view> other_keys = {}) const;
  /// The same as a definition, made once.
  Form form(Schema& schema) const;

 protected:
  void add(const std::vector<Field>& fields);

 private:
  std::string_view heading_;
  std::string_view help_;
  std::shared_ptr<void> (*make_defaults_)();
  std::vector<Field> fields_;
};

template <class Owner>
class FieldTable : public AnyTable {
 public:
  FieldTable(std::string_view heading, std::string_view help, std::initializer_list<Fields<Owner>> parts)
      : AnyTable(heading, help, []() -> std::shared_ptr<void> { return std::make_shared<Owner>(); }) {
    for (const Fields<Owner>& part : parts) add(part.fields());
  }
};

template <class Pointer>
struct MemberOf;
template <class Struct, class T>
struct MemberOf<T Struct::*> {
  using Owner = Struct;
  using Type = T;

  template <T Struct::* member>
  static void* step(void* owner) {
    return &(static_cast<Struct*>(owner)->*member);
  }
};

template <class T>
Field field_of_type(std::string_view name, std::string_view help, Field::Step step) {
  return {name,
          help,
          [](Reader& reader, const Value& value, const Range& range, void* member) {
            Codec<T>::read(reader, value, range, *static_cast<T*>(member));
          },
          [](Schema& schema, const Range& range) { return Codec<T>::form(schema, range); },
          [](const void* member) { return write(*static_cast<const T*>(member)); },
          {step}};
}

template <auto member, class Of = MemberOf<decltype(member)>>
Fields<typename Of::Owner> field(std::string_view name, std::string_view help) {
  return Fields<typename Of::Owner>({field_of_type<typename Of::Type>(name, help, &Of::template step<member>)});
}

/// The fields of a member's own table, written as keys of its owner.
template <auto member, class Of = MemberOf<decltype(member)>>
Fields<typename Of::Owner> fields_of() {
  std::vector<Field> fields = Of::Type::table().fields();
  for (Field& each : fields) each.path.insert(each.path.begin(), &Of::template step<member>);
  return Fields<typename Of::Owner>(std::move(fields));
}

/// A struct and its table.
struct Target {
  template <class Owner>
  explicit Target(Owner& owner) : table(&Owner::table()), object(&owner) {}

  const AnyTable* table;
  void* object;
};

/// Reads the object's members into `targets`, leaving out the keys in `skipped`. Unknown and missing keys fail.
/// False if `value` is not an object.
bool read_object(Reader& reader, const Value& value, std::span<const Target> targets,
                 std::span<const std::string_view> skipped = {});

template <class T>
  requires requires { T::table(); }
struct Codec<T> {
  static void read(Reader& reader, const Value& value, const Range& /*range*/, T& result) {
    if (!read_object(reader, value, std::array{Target(result)})) return;
    if constexpr (requires { result.finish(reader, value); }) result.finish(reader, value);
  }
  static Form form(Schema& schema, const Range& /*range*/) { return T::table().form(schema); }
};

/// One of the structs that an object's "type" chooses between.
template <class Base>
struct Kind {
  struct Made {
    std::unique_ptr<Base> object;
    Target target;
  };

  template <class Derived>
  static Kind of(std::string_view name) {
    return {name, []() -> const AnyTable& { return Derived::table(); },
            [] {
              auto object = std::make_unique<Derived>();
              const Target target(*object);
              return Made{std::move(object), target};
            }};
  }

  std::string_view name;
  const AnyTable& (*table)();
  Made (*make)();
};

/// Fails an object whose "type" is not among `names`.
void refuse_type(Reader& reader, const Value& value, std::span<const std::string_view> names);

/// The kind that the object's "type" names, or null. The hint may also offer `other_names`, which the caller reads.
template <class Base>
const Kind<Base>* read_kind(Reader& reader, const Value& value, std::span<const Kind<Base>> kinds,
                            std::span<const std::string_view> other_names = {}) {
  const Value* type = value.find("type");
  for (const Kind<Base>& kind : kinds) {
    if (type != nullptr && type->is_string() && type->string() == kind.name) return &kind;
  }
  std::vector<std::string_view> known;
  known.reserve(kinds.size());
  for (const Kind<Base>& kind : kinds) known.push_back(kind.name);
  known.insert(known.end(), other_names.begin(), other_names.end());
  refuse_type(reader, value, known);
  return nullptr;
}

/// Reads an object into the kind that its "type" names, and finishes it. Null if there is no such kind.
template <class Base>
std::unique_ptr<Base> read_one_of(Reader& reader, const Value& value, std::span<const Kind<Base>> kinds) {
  const Kind<Base>* kind = read_kind(reader, value, kinds);
  if (kind == nullptr) return nullptr;
  auto made = kind->make();
  read_object(reader, value, {&made.target, 1}, names("type"));
  made.object->finish(reader, value);
  return std::move(made.object);
}

struct NamedTable {
  std::string_view name;
  const AnyTable* table;
};

/// An object with the keys of `common`, whose "type" picks the table of its other keys.
Form kinds_form(Schema& schema, const AnyTable& common, std::span<const NamedTable> kinds);

template <class Base>
Form kinds_form(Schema& schema, const AnyTable& common, std::span<const Kind<Base>> kinds) {
  std::vector<NamedTable> tables;
  tables.reserve(kinds.size());
  for (const Kind<Base>& kind : kinds) tables.push_back({kind.name, &kind.table()});
  return kinds_form(schema, common, tables);
}

}  // namespace offstage::spec
