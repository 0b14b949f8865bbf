#pragma once

#include "assets/library.hpp"
#include "data/variables.hpp"
#include "scene/catalogue.hpp"
#include "scene/scene.hpp"
#include "spec/document.hpp"

namespace offstage::scene {

struct Origin;
class Template;

/// Fills in a template, checks it and reads the files that it names. All that is wrong with it is thrown as one Error.
/// `values` come from its variables; with none, the defaults hold. `origin`, if it is given, learns what the scene was
/// made from.
Scene load(const Template& source, const Catalogue& catalogue, assets::Library& library,
           const data::Values& values = {}, Origin* origin = nullptr);

}  // namespace offstage::scene
