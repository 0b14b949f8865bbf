#pragma once

#include <array>
#include <unordered_set>

#include "data/variables.hpp"
#include "scene/template/placeholders.hpp"
#include "scene/template/template_mistake.hpp"

namespace offstage::scene {

inline constexpr std::array<std::string_view, 3> directives{"if", "unless", "each"};

bool is_directive(std::string_view key);
/// Whether placeholders under this key at the top of a scene are filled in.
inline bool takes_placeholders(std::string_view key) { return key != "variables" && key != "$schema"; }

/// What a template holds, wherever it stands and whatever the values are. It points into the document.
class TemplateSurvey {
 public:
  explicit TemplateSurvey(const spec::Document& document);
  TemplateSurvey(const TemplateSurvey&) = delete;
  TemplateSurvey& operator=(const TemplateSurvey&) = delete;

  bool is_plain = true;
  bool repeats = false;
  bool computes_definition = false;
  std::unordered_set<std::string_view> named_definitions;
  data::Values defaults;
  Placeholders placeholders;
  TemplateMistakes mistakes;  ///< Those that no values could make right.

 private:
  void learn_keys(const spec::Value& value);
  void visit_definition(const spec::Value& definition);
  void visit(const spec::Value& value);
};

/// A mistake in a piece of a string, as one of the template's.
TemplateMistake mistake_in(const spec::Value& string, const Piece& piece, const Mistake& mistake);

}  // namespace offstage::scene
