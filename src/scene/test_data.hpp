#pragma once

#include <string>
#include <vector>

#include "spec/field_table.hpp"

namespace offstage::scene {

/// What may be written alone or as a list. Each value keeps its place, for errors about the file that it names.
struct TestNames {
  std::vector<spec::Value> each;
};

/// The same, but an object of names and values may stand in place of a file's name.
struct ValueSets {
  std::vector<spec::Value> each;
};

/// Variables, each with a table's name.
struct NamedTables {
  std::vector<spec::Member> each;
};

/// The keys of a scene's `test` that give its variables their values. `offstage test` reads them before any is filled
/// in.
struct TestData {
  TestNames data;
  TestNames key;
  ValueSets vars;
  NamedTables list;
  std::string encoding;

  static const spec::FieldTable<TestData>& table();
};

}  // namespace offstage::scene

template <>
struct offstage::spec::Codec<offstage::scene::TestNames> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::TestNames& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
struct offstage::spec::Codec<offstage::scene::ValueSets> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::ValueSets& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
struct offstage::spec::Codec<offstage::scene::NamedTables> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::NamedTables& result);
  static Form form(Schema& schema, const Range& range);
};
