#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/variables.hpp"
#include "scene/catalogue.hpp"
#include "scene/template/template.hpp"
#include "scene/template/template_mistake.hpp"

namespace offstage::scene {

/// A template made plain: it has no placeholder, `if`, `unless`, `each`, `params` or `with`, and only the definitions
/// that it draws or that nothing names. Every value keeps the place where it was written.
struct Bound {
  spec::Value root;
  TemplateMistakes mistakes;  ///< A string that fails stays as it was written.
  bool has_used_icu = false;
  std::vector<std::string> variables;  ///< If it is traced: those that the scene's own keys read.
};

/// Nothing for a scene that is plain already. One that would expand past a limit is thrown out at once. If it is
/// traced, each node holds a note of its Provenance.
std::optional<Bound> bind(const Template& source, const data::Values& values, const Catalogue& catalogue,
                          bool is_traced = false);

}  // namespace offstage::scene
