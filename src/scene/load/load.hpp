#pragma once

#include <filesystem>

#include "assets/library.hpp"
#include "data/variables.hpp"
#include "scene/catalogue.hpp"
#include "scene/scene.hpp"
#include "spec/document.hpp"

namespace offstage::scene {

struct Origin;

/// Checks a document and reads the files that it names, which are relative to `folder`. All that is wrong with it is
/// thrown as one Error. `values` come from the document's data::Variables; with none, the defaults hold.
/// `origin`, if it is given, learns what the scene was made from.
Scene load(const spec::Document& document, const std::filesystem::path& folder, const Catalogue& catalogue,
           assets::Library& library, const data::Values& values = {}, Origin* origin = nullptr);

}  // namespace offstage::scene
