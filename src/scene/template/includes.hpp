#pragma once

#include <filesystem>
#include <vector>

#include "assets/library.hpp"
#include "spec/document.hpp"

namespace offstage::scene {

/// A scene with the `defs`, `variables`, `fonts` and `textures` of all that it includes.
struct Joined {
  spec::Document document;
  std::vector<assets::File> files;
  std::vector<Diagnostic> warnings;
};

/// The scene's paths start from `folder`. All that is wrong is thrown as one Error.
Joined join_includes(const spec::Document& scene, const std::filesystem::path& folder, assets::Library& library);
/// Whether an included file is still as it was, and may still be read.
bool is_unchanged_include(const assets::File& file, assets::Library& library);

/// A later format may mean anything by its other keys, so nothing more is said of them.
void refuse_later_version(const spec::Document& document);

}  // namespace offstage::scene
