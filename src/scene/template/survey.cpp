#include "scene/template/survey.hpp"

#include <algorithm>

namespace offstage::scene {

bool is_directive(std::string_view key) { return std::ranges::count(directives, key) > 0; }

TemplateMistake mistake_in(const spec::Value& string, const Piece& piece, const Mistake& mistake) {
  return {string.offset(), static_cast<std::size_t>(piece.text.data() - string.string().data()) + mistake.at,
          mistake.what()};
}

TemplateSurvey::TemplateSurvey(const spec::Document& document) {
  if (const spec::Value* variables = document.root.find("variables")) {
    for (const spec::Member& variable : variables->members()) {
      placeholders.vocabulary().variables.insert(variable.key);
      defaults.add(variable.key, data::Datum::of(variable.value, document));
      learn_keys(variable.value);
    }
  }
  for (const spec::Member& member : document.root.members()) {
    if (member.key == "defs" && member.value.is_object()) {
      for (const spec::Member& definition : member.value.members()) visit_definition(definition.value);
    } else if (takes_placeholders(member.key)) {
      visit(member.value);
    }
  }
}

void TemplateSurvey::learn_keys(const spec::Value& value) {
  for (const spec::Value& item : value.items()) learn_keys(item);
  for (const spec::Member& member : value.members()) {
    if (!std::ranges::all_of(member.key, is_word_letter)) placeholders.vocabulary().keys.insert(member.key);
    learn_keys(member.value);
  }
}

void TemplateSurvey::visit_definition(const spec::Value& definition) {
  NameSet names;
  if (const spec::Value* params = definition.find("params")) {
    is_plain = false;
    if (!params->is_object())
      mistakes.insert({params->offset(), 0, "expected an object of names and defaults, not " + params->describe()});
    for (const spec::Member& param : params->members()) {
      if (!param.key.empty()) names.insert(param.key);
      learn_keys(param.value);
    }
  }
  placeholders.set_params(std::move(names));
  visit(definition);
  placeholders.set_params({});
}

void TemplateSurvey::visit(const spec::Value& value) {
  if (holds_braces(value)) {
    is_plain = false;
    for (const Piece& piece : placeholders.add(value)) {
      const Placeholder* parsed = piece.placeholder;
      if (parsed != nullptr && parsed->mistake && !parsed->path)
        mistakes.insert(mistake_in(value, piece, *parsed->mistake));
    }
  }
  for (const spec::Value& item : value.items()) visit(item);
  for (const auto& [key, member, offset] : value.members()) {
    is_plain = is_plain && !is_directive(key) && key != "with";
    repeats = repeats || key == "each";
    if (key == "def" && member.is_string()) named_definitions.insert(member.string());
    computes_definition = computes_definition || (key == "def" && holds_braces(member));
    visit(member);
  }
}

}  // namespace offstage::scene
