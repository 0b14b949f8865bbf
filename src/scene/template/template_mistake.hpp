#pragma once

#include <set>
#include <string>
#include <vector>

#include "spec/document.hpp"

namespace offstage::scene {

/// A mistake in a template, perhaps inside one of its strings.
struct TemplateMistake {
  spec::Offset value = 0;
  std::size_t inside = 0;  ///< Bytes into the string, once its escapes are read. 0 for the value as a whole.
  std::string message;

  friend auto operator<=>(const TemplateMistake&, const TemplateMistake&) = default;
};

using TemplateMistakes = std::set<TemplateMistake>;

std::vector<Diagnostic> locate(const TemplateMistakes& mistakes, const spec::Document& document);

}  // namespace offstage::scene
