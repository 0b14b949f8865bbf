#include "image/svg/svg_gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings/spelling.hpp"
#include "image/svg/css.hpp"
#include "image/svg/svg_tree.hpp"

namespace offstage::image {
namespace {

void warn_of_gap(Warnings& warnings, std::string_view what) {
  warn_once(warnings, fmt::format("it uses {}, which is not drawn", what));
}

/// As the specification defines it.
void expand_drop_shadow(pugi::xml_node shadow) {
  const auto step = [&](const char* name) { return shadow.parent().insert_child_before(name, shadow); };
  const auto take = [&](pugi::xml_node into, const char* key, const char* otherwise) {
    if (const char* const value = shadow.attribute(key).as_string(otherwise); *value != '\0')
      set_attribute(into, key, value);
  };
  pugi::xml_node source = step("feOffset");
  take(source, "in", "");
  set_attribute(source, "result", "shadow-source");
  take(step("feGaussianBlur"), "stdDeviation", "2");
  pugi::xml_node moved = step("feOffset");
  for (const char* const key : {"dx", "dy"}) take(moved, key, "2");
  set_attribute(moved, "result", "shadow-shape");
  pugi::xml_node flood = step("feFlood");
  for (const char* const key : {"flood-color", "flood-opacity", "style", "class"}) take(flood, key, "");
  pugi::xml_node cut = step("feComposite");
  set_attribute(cut, "in2", "shadow-shape");
  set_attribute(cut, "operator", "in");
  shadow.set_name("feMerge");
  shadow.append_child("feMergeNode");
  set_attribute(shadow.append_child("feMergeNode"), "in", "shadow-source");
}

/// In shares of the font's size, as in DejaVu Sans and most others.
void shift_baseline(pugi::xml_node text) {
  constexpr std::array<std::pair<std::string_view, const char*>, 7> shifts{{{"middle", "-27%"},
                                                                            {"central", "-35%"},
                                                                            {"mathematical", "-46%"},
                                                                            {"hanging", "-74%"},
                                                                            {"text-before-edge", "-93%"},
                                                                            {"text-after-edge", "24%"},
                                                                            {"ideographic", "24%"}}};
  std::string baseline;
  for (pugi::xml_node owner = text; !owner.empty() && baseline.empty(); owner = owner.parent()) {
    for (const char* const key : {"dominant-baseline", "alignment-baseline"}) {
      if (baseline.empty()) baseline = css::value_of(owner.attribute("style").value(), key);
      if (baseline.empty()) baseline = owner.attribute(key).value();
    }
  }
  const auto* const shift = std::ranges::find(shifts, baseline, &decltype(shifts)::value_type::first);
  if (shift == shifts.end() || !text.attribute("baseline-shift").empty()) return;
  set_attribute(text, "baseline-shift", shift->second);
  // A later librsvg knows the property, and must not move the text again.
  set_attribute(text, "style", text.attribute("style").value() + std::string(";dominant-baseline:auto"));
}

/// The reader's language is English.
void settle_language(pugi::xml_node element) {
  const auto is_english = [](const std::string& tag) { return lower_case(tag.substr(0, tag.find('-'))) == "en"; };
  if (std::ranges::none_of(css::families_in(element.attribute("systemLanguage").value()), is_english))
    set_attribute(element, "requiredExtensions", "another-language");
  element.remove_attribute("systemLanguage");
}

void warn_of_text_gaps(const pugi::xml_node& text, Warnings& warnings) {
  if (!text.attribute("textLength").empty()) warn_of_gap(warnings, "`textLength`");
  for (const char* const key : {"x", "y", "dx", "dy"}) {
    if (trimmed(text.attribute(key).value()).find_first_of(", ") != std::string_view::npos)
      warn_of_gap(warnings, "a list of places for a text's letters");
  }
}

void warn_of_root_gaps(const pugi::xml_node& root, Warnings& warnings) {
  if (!root.attribute("transform").empty()) warn_of_gap(warnings, "a `transform` on its root");
  for (const char* const key : {"background", "background-color"}) {
    const std::string paint = css::value_of(root.attribute("style").value(), key);
    if (!paint.empty() && paint != "transparent" && paint != "none" && !paint.starts_with("new"))
      warn_of_gap(warnings, "a CSS background");
  }
}

}  // namespace

void bridge_gaps(pugi::xml_node element, Warnings& warnings) {
  // Finer ones are lost in 8 bits.
  constexpr int max_octaves = 10;
  const std::string_view name = local_name(element.name());
  if (!element.attribute("systemLanguage").empty()) settle_language(element);
  if (element.attribute("numOctaves").as_double() > max_octaves) element.attribute("numOctaves") = max_octaves;
  if (!element.attribute("transform-origin").empty()) warn_of_gap(warnings, "`transform-origin`");
  if (element.parent().type() == pugi::node_document) warn_of_root_gaps(element, warnings);
  if (name == "foreignObject" && (local_name(element.parent().name()) != "switch" || element.next_sibling().empty()))
    warn_of_gap(warnings, "HTML in a `foreignObject`");
  if (name == "flowPara" && !trimmed(element.text().get()).empty()) warn_of_gap(warnings, "flowed text");
  if (name == "textPath") warn_of_gap(warnings, "text on a path");
  if (name == "text" || name == "tspan") warn_of_text_gaps(element, warnings);
  if (name == "text") shift_baseline(element);
  if (name == "feDropShadow") expand_drop_shadow(element);
}

void warn_of_gaps_in_css(std::string_view css, Warnings& warnings) {
  for (const std::string_view word : {"var(", "oklch(", "oklab(", "lab(", "lch(", "color(", "color-mix(", "light-dark(",
                                      "inset(", "circle(", "ellipse(", "polygon(", "transform-origin"}) {
    if (css.find(word) == std::string_view::npos) continue;
    return warn_of_gap(warnings, fmt::format("CSS's `{}{}`", word, word.ends_with('(') ? ")" : ""));
  }
  const bool is_style_sheet = css.find('{') != std::string_view::npos;
  if (is_style_sheet && css.find("dominant-baseline") != std::string_view::npos)
    warn_of_gap(warnings, "`dominant-baseline` in a style sheet");
}

}  // namespace offstage::image
