#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage {

/// A kind of file that users have beside their inputs, and that offstage cannot read.
struct ForeignKind {
  enum class Role : std::uint8_t { picture, atlas, map, tileset, stand_in };

  Role role = Role::picture;
  std::string_view name;  ///< With its article.

  /// `this is a Photoshop picture, which offstage cannot read; ...`
  std::string complaint() const;
};

/// By a file's first bytes.
std::optional<ForeignKind> foreign_kind_of(ByteView file);

/// By those, or else by its name's ending, for the kinds that have no signature.
std::optional<ForeignKind> foreign_kind_of(ByteView file, const std::filesystem::path& name);

}  // namespace offstage
