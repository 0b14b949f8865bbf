#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// As much of CSS as it takes to find what an SVG's styles refer to. librsvg reads the rest.
namespace offstage::image::css {

std::string without_comments(std::string_view css);

struct FontFace {
  std::string family;
  std::vector<std::string> sources;  ///< In the order of preference.
  int weight = 400;                  ///< Of a range, its start.
  bool is_italic = false;
};

/// What a style sheet may refer to. Each function that returns text gives what takes the place of what it is told.
struct References {
  std::function<std::string(std::string_view url)> url;
  std::function<std::string(std::string_view url)> import;
  std::function<void(const FontFace&)> font_face;  ///< The rule is left out.
};

/// `css` has no comments.
std::string rewritten(std::string_view css, const References& references);

/// With the rules of each `@media` that `applies` taken out of their block. librsvg passes over the others.
std::string with_media_opened(std::string_view css, const std::function<bool(std::string_view queries)>& applies);

/// Gives `take` each declaration's name, in lower case, and its value.
void for_each_declaration(std::string_view css, const std::function<void(const std::string&, std::string_view)>& take);

/// Of the last declaration of a property, in lower case. Empty if there is none.
std::string value_of(std::string_view css, std::string_view property);

/// The names in a value of `font-family`.
std::vector<std::string> families_in(std::string_view value);
/// The values of `font-family`, and the same part of `font`, in declarations with no comments.
std::vector<std::string> font_family_values(std::string_view css);

}  // namespace offstage::image::css
