#pragma once

#include <filesystem>
#include <optional>

#include "base/io/foreign_file.hpp"
#include "jobs/inputs/input.hpp"

namespace offstage::jobs {

/// `.json`, `.jsonc` or `.plist`.
bool is_document_name(const std::filesystem::path& name);
/// A Tiled map, a shader, or a libGDX, Spine or Starling atlas, with a usual ending.
bool is_text_input(const std::filesystem::path& path);

/// What a file turns out to be. It may be none of these.
struct FileKind {
  std::optional<InputKind> input;
  std::optional<ForeignKind> foreign;
  std::optional<Error> unparsed;  ///< Why a document is not known.
  /// A scene only by a `size` that is no list, as in the metadata beside a photo; or a picture with another ending.
  bool is_doubtful = false;
};

/// A file that the user named is known by its bytes, whatever its name.
FileKind kind_of_named_file(const std::filesystem::path& path, Loader& loader);
/// In a folder, only a file with a document's name is parsed.
FileKind kind_of_found_file(const std::filesystem::path& path, Loader& loader);

}  // namespace offstage::jobs
