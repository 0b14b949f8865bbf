#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "geometry/rect.hpp"
#include "golden/record/values.hpp"

/// What a golden was made from. Users keep these for good: docs/golden-record.md is the format, and a change to what
/// is stored or hashed needs a new version.
namespace offstage::golden {

/// Places among a record's ingredients, or its variables.
using Uses = std::vector<std::size_t>;

/// Something other than a node that a picture depends on.
struct Ingredient {
  enum class Kind : std::uint8_t { file, font, frame, texture, key, layer };

  Kind kind = Kind::file;
  std::string name;
  Fingerprint fingerprint = 0;
  Uses sources;       ///< Earlier ones. A frame's first is its atlas, and a layer's its map.
  spec::Value value;  ///< Kept: a key's value, a texture's keys, or a layer's cells.
  /// Not stored: what version 1 makes of a text file with other line ends.
  std::vector<Fingerprint> aliases;
};

struct RecordedVariable {
  std::string name;
  spec::Value value;               ///< Kept.
  std::vector<Fingerprint> items;  ///< Of a list's first ones.
  /// Not stored: what gives it its value, unless that is its default, and then where each item of a table lies.
  std::vector<std::string> places;
};

struct RecordedNode {
  std::size_t depth = 0;
  std::string under;  ///< The way to it from its parent or the scene: `children`, `textures/map/nodes`.
  std::string id;
  std::string type;
  Fingerprint fingerprint = 0;  ///< Of its own keys.
  PixelRect bounds;
  Uses uses;
  spec::Value keys;  ///< An object of kept values, or null if they are not known.
  int line = 0;
  Uses reads;  ///< Variables.
  std::string item;
  std::string included_file;
};

struct Record {
  static constexpr std::uint8_t format_version = 2;

  std::string input;  ///< The file's name, with no folder.
  std::string program;
  std::string driver;  ///< Empty if GL did not run.
  std::vector<Ingredient> ingredients;
  Uses uses;                        ///< The scene's own.
  std::vector<RecordedNode> nodes;  ///< Each is followed by those inside it.
  /// The input's path from the golden's folder. Empty in the default place, and across projects.
  std::string source;
  std::map<std::string, std::string> libraries;  ///< The version of each that was used, by name.
  std::vector<RecordedVariable> variables;
  Uses reads;       ///< Those that the scene's own keys read.
  std::string key;  ///< Of its row, if that has one.
  std::uint8_t version = format_version;
};

/// What is compressed into the chunk.
std::string text_of(const Record& record);

/// In place of any that it has.
Bytes with_record(ByteView png, const Record& record);

struct FoundRecord {
  bool has_chunk = false;
  std::optional<Record> record;
  std::string why_not;  ///< If there is no record: a sentence about "the golden".
};

/// A damaged PNG is bad input. A record that cannot be read is not.
FoundRecord find_record(ByteView file);

}  // namespace offstage::golden
