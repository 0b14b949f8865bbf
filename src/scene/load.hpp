#pragma once

#include <filesystem>

#include "assets/library.hpp"
#include "scene/catalogue.hpp"
#include "scene/scene.hpp"
#include "spec/document.hpp"

namespace offstage::scene {

/// Checks a document and reads the files that it names, which are relative to `folder`. All that is wrong with it is
/// thrown as one Error.
Scene load(const spec::Document& document, const std::filesystem::path& folder, const Catalogue& catalogue,
           assets::Library& library);

}  // namespace offstage::scene
