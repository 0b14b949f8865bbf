#include "image/svg/css.hpp"

#include <algorithm>
#include <charconv>

#include "base/strings/spelling.hpp"

namespace offstage::image::css {
namespace {

bool is_quote(char letter) { return letter == '"' || letter == '\''; }

/// The first of `stops` from `at` that is in no string and no brackets, or the end.
std::size_t find_outside(std::string_view css, std::string_view stops, std::size_t at = 0) {
  for (; at < css.size() && stops.find(css[at]) == std::string_view::npos; ++at) {
    if (is_quote(css[at])) {
      at = std::min(css.find(css[at], at + 1), css.size());
    } else if (css[at] == '(') {
      const std::size_t first = std::min(css.find_first_not_of(" \t\r\n", at + 1), css.size() - 1);
      at = std::min(css.find(')', is_quote(css[first]) ? css.find(css[first], first + 1) : first), css.size());
    }
  }
  return std::min(at, css.size());
}

std::string_view unquoted(std::string_view text) {
  text = trimmed(text);
  return !text.empty() && is_quote(text.front()) ? text.substr(1, text.find(text.front(), 1) - 1) : text;
}

bool starts_with_word(std::string_view text, std::string_view word) {
  return lower_case(text.substr(0, word.size())) == word;
}

/// For `text` that starts with `url(`.
std::size_t url_end(std::string_view text) {
  const std::size_t first = std::min(text.find_first_not_of(" \t\r\n", 4), text.size() - 1);
  return std::min(text.find(')', is_quote(text[first]) ? text.find(text[first], first + 1) : first), text.size());
}

std::string_view url_in(std::string_view text) { return unquoted(text.substr(4, url_end(text) - 4)); }

FontFace read_font_face(std::string_view rule) {
  FontFace face;
  for_each_declaration(rule, [&](const std::string& name, std::string_view value) {
    if (name == "font-family") face.family = unquoted(value);
    if (name == "font-style") face.is_italic = starts_with_word(value, "italic") || starts_with_word(value, "oblique");
    if (name == "font-weight") {
      face.weight = starts_with_word(value, "bold") ? 700 : 400;
      std::from_chars(value.begin(), value.end(), face.weight);
      face.weight = std::clamp(face.weight, 1, 1000);
    }
    if (name != "src") return;
    face.sources.clear();
    for (std::size_t at = 0; at < value.size(); at = find_outside(value, ",", at) + 1) {
      if (const std::string_view source = trimmed(value.substr(at)); starts_with_word(source, "url("))
        face.sources.emplace_back(url_in(source));
    }
  });
  return face;
}

}  // namespace

std::string without_comments(std::string_view css) {
  std::string plain;
  for (std::size_t at = 0; at < css.size();) {
    const std::size_t slash = find_outside(css, "/", at);
    const bool is_comment = css.substr(slash).starts_with("/*");
    plain += css.substr(at, slash - at + (is_comment ? 0 : 1));
    at = is_comment ? std::min(css.find("*/", slash + 2), css.size()) + 2 : slash + 1;
  }
  return plain;
}

std::string rewritten(std::string_view css, const References& references) {
  std::string result;
  for (std::size_t at = 0; at < css.size();) {
    const std::size_t next = find_outside(css, "@uUcC", at);
    result += css.substr(at, next - at);
    const std::string_view rest = css.substr(next);
    std::size_t last = 0;
    if (starts_with_word(rest, "url(")) {
      last = url_end(rest);
      result += "url(" + references.url(url_in(rest)) + ")";
    } else if (starts_with_word(rest, "@import")) {
      last = find_outside(rest, ";");
      const std::string_view target = trimmed(rest.substr(7, last - 7));
      result += references.import(starts_with_word(target, "url(") ? url_in(target) : unquoted(target));
    } else if (starts_with_word(rest, "@font-face")) {
      last = find_outside(rest, "}");
      references.font_face(read_font_face(rest.substr(0, last)));
    } else if (starts_with_word(rest, "cursor")) {
      last = find_outside(rest, ";{}");  // No pointer is drawn, so its picture is not needed.
      result += rest.substr(0, last + 1);
    } else {
      last = starts_with_word(rest, "@namespace") ? find_outside(rest, ";") : 0;
      result += rest.substr(0, last + 1);
    }
    at = next + last + 1;
  }
  return result;
}

std::string with_media_opened(std::string_view css, const std::function<bool(std::string_view queries)>& applies) {
  constexpr std::string_view keyword = "@media";
  std::string result;
  std::vector<bool> is_opened;
  for (std::size_t at = 0, end = 0; at < css.size(); at = end + 1) {
    end = find_outside(css, ";{}", at);
    const std::string_view head = trimmed(css.substr(at, end - at));
    const std::string_view mark = css.substr(end, 1);
    if (mark == "{") {
      is_opened.push_back(starts_with_word(head, keyword) && applies(head.substr(keyword.size())));
      if (is_opened.back()) continue;
    } else if (mark == "}" && !is_opened.empty()) {
      const bool was_opened = is_opened.back();
      is_opened.pop_back();
      if (was_opened) continue;
    }
    result += css.substr(at, end + 1 - at);
  }
  return result;
}

void for_each_declaration(std::string_view css, const std::function<void(const std::string&, std::string_view)>& take) {
  for (std::size_t at = 0, end = 0; at < css.size(); at = end + 1) {
    end = find_outside(css, ";{}", at);
    const std::string_view declaration = css.substr(at, end - at);
    if (const std::size_t colon = declaration.find(':'); colon != std::string_view::npos)
      take(lower_case(trimmed(declaration.substr(0, colon))), trimmed(declaration.substr(colon + 1)));
  }
}

std::string value_of(std::string_view css, std::string_view property) {
  std::string found;
  for_each_declaration(css, [&](const std::string& name, std::string_view value) {
    if (name == property) found = lower_case(value);
  });
  return found;
}

std::vector<std::string> families_in(std::string_view value) {
  value = value.substr(0, find_outside(value, "!"));
  std::vector<std::string> families;
  for (std::size_t at = 0, end = 0; at < value.size(); at = end + 1) {
    end = find_outside(value, ",", at);
    if (const std::string_view name = unquoted(value.substr(at, end - at)); !name.empty()) families.emplace_back(name);
  }
  return families;
}

std::vector<std::string> font_family_values(std::string_view css) {
  std::vector<std::string> values;
  for_each_declaration(css, [&](const std::string& name, std::string_view value) {
    if (name == "font-family") values.emplace_back(value);
    if (name != "font") return;
    // The families follow the size, which is the last word with a digit before any of them.
    const std::size_t digit = value.substr(0, value.find_first_of(",\"'")).find_last_of("0123456789");
    if (const std::size_t gap = value.find_first_of(" \"'", digit); gap != std::string_view::npos)
      values.emplace_back(value.substr(gap));
  });
  return values;
}

}  // namespace offstage::image::css
