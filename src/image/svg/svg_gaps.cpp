#include "image/svg/svg_gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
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

/// Inkscape also writes the lines of such a text, as `tspan`s.
bool flows(const pugi::xml_node& text) {
  return std::ranges::any_of(std::array{"inline-size", "shape-inside"}, [&](const char* key) {
    const std::string value = css::value_of(text.attribute("style").value(), key);
    return !value.empty() && value != "0" && value != "auto" && value != "none";
  });
}

bool may_be_dashed(const pugi::xml_node& shape) {
  return std::ranges::any_of(std::array{shape, shape.parent()},
                             [](const pugi::xml_node& owner) {
                               return !owner.attribute("stroke-dasharray").empty() ||
                                      !css::value_of(owner.attribute("style").value(), "stroke-dasharray").empty();
                             }) ||
         !shape.attribute("class").empty();
}

/// An attribute is a property too. Editors write an older colour before a newer one, and that is drawn.
void warn_of_property(std::string_view name, std::string_view value, bool has_fallback, Warnings& warnings) {
  constexpr std::array<std::string_view, 3> unknown{"transform-origin", "vector-effect", "text-transform"};
  constexpr std::array<std::string_view, 13> functions{"var(",       "calc(",       "inset(", "circle(", "ellipse(",
                                                       "polygon(",   "oklch(",      "oklab(", "lab(",    "lch(",
                                                       "color-mix(", "light-dark(", "color("};
  constexpr std::size_t first_color = 6;
  if (std::ranges::count(unknown, name) > 0 && value != "none") warn_of_gap(warnings, fmt::format("`{}`", name));
  const bool holds_other_text = name == "style" || name == "href" || name == "id" || name == "class" ||
                                name.starts_with("on") || name.starts_with("data-") || name.starts_with("aria-") ||
                                local_name(name) != name;
  if (holds_other_text || value.find('(') == std::string_view::npos) return;
  for (const std::string_view function : std::span(functions).first(has_fallback ? first_color : functions.size())) {
    if (value.find(function) != std::string_view::npos)
      return warn_of_gap(warnings, fmt::format("CSS's `{})`", function));
  }
}

/// The picture is on a screen, for a reader with no special wishes.
bool media_applies(std::string_view queries, Warnings& warnings) {
  constexpr std::array<std::string_view, 4> met{"", "all", "screen", "(prefers-color-scheme:light)"};
  bool is_open = false;
  for (const std::string& written : css::families_in(queries)) {
    std::string query = lower_case(written);
    std::erase_if(query, [](unsigned char letter) { return letter <= ' '; });
    for (const std::string_view start : {"only", "screenand", "alland"}) {
      if (query.starts_with(start)) query.erase(0, start.size());
    }
    if (std::ranges::count(met, query) > 0 || query.ends_with(":no-preference)")) return true;
    is_open =
        is_open || !(query.starts_with("print") || query.starts_with("(prefers-") || query.starts_with("(forced-"));
  }
  if (is_open) warn_of_gap(warnings, fmt::format("the media query {}", in_quotes(trimmed(queries))));
  return false;
}

}  // namespace

void bridge_gaps(pugi::xml_node element, Warnings& warnings) {
  // Finer ones are lost in 8 bits.
  constexpr int max_octaves = 10;
  const std::string_view name = local_name(element.name());
  if (!element.attribute("systemLanguage").empty()) settle_language(element);
  if (element.attribute("numOctaves").as_double() > max_octaves) element.attribute("numOctaves") = max_octaves;
  for (const pugi::xml_attribute& attribute : element.attributes())
    warn_of_property(attribute.name(), attribute.value(), false, warnings);
  if (!element.attribute("pathLength").empty() && may_be_dashed(element)) warn_of_gap(warnings, "`pathLength`");
  if (lower_case(name) == "meshgradient") warn_of_gap(warnings, "a mesh gradient");
  if (name == "hatch") warn_of_gap(warnings, "a hatch");
  if (element.parent().type() == pugi::node_document) warn_of_root_gaps(element, warnings);
  if (name == "foreignObject" && (local_name(element.parent().name()) != "switch" || element.next_sibling().empty()))
    warn_of_gap(warnings, "HTML in a `foreignObject`");
  if ((name == "flowPara" || flows(element)) && !trimmed(element.text().get()).empty())
    warn_of_gap(warnings, "flowed text");
  if (name == "textPath") warn_of_gap(warnings, "text on a path");
  if (name == "text" || name == "tspan") warn_of_text_gaps(element, warnings);
  if (name == "text") shift_baseline(element);
  if (name == "feDropShadow") expand_drop_shadow(element);
}

std::string with_gaps_bridged(std::string_view css, Warnings& warnings) {
  for (std::size_t at = 0, end = 0; at < css.size(); at = end + 1) {
    end = std::min(css.find('}', at), css.size());
    std::string previous;
    css::for_each_declaration(css.substr(at, end - at), [&](const std::string& name, std::string_view value) {
      warn_of_property(name, value, std::exchange(previous, name) == name, warnings);
    });
  }
  if (css.find('{') == std::string_view::npos) return std::string(css);
  if (css.find("dominant-baseline") != std::string_view::npos)
    warn_of_gap(warnings, "`dominant-baseline` in a style sheet");
  return css::with_media_opened(css, [&](std::string_view queries) { return media_applies(queries, warnings); });
}

}  // namespace offstage::image
