#pragma once

#include <optional>
#include <vector>

#include "data/variables.hpp"
#include "scene/catalogue.hpp"

namespace offstage::scene {

/// A template made plain: it has no placeholder, `if`, `unless` or `each`, and only the definitions that it draws or
/// that nothing names. Every value keeps the place where it was written.
struct Bound {
  spec::Value root;
  std::vector<spec::Remark> errors;  ///< A string that fails stays as it was written.
};

/// Nothing for a scene that is plain already. One that would expand past a limit is thrown out at once.
std::optional<Bound> bind(const spec::Document& document, const data::Values& values, const Catalogue& catalogue);

}  // namespace offstage::scene
