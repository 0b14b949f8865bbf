#include "scene/language.hpp"

#include <algorithm>

#include "base/strings/spelling.hpp"

namespace offstage {
namespace {

std::vector<std::string> subtags_of(std::string_view tag) {
  std::vector<std::string> subtags(1);
  for (const char letter : lower_case(tag)) {
    if (letter == '-') {
      subtags.emplace_back();
    } else {
      subtags.back() += letter;
    }
  }
  return subtags;
}

}  // namespace

std::optional<scene::Language> scene::Language::parse(std::string_view text) {
  constexpr std::size_t longest_tag = 100;
  if (text.size() > longest_tag) return std::nullopt;
  Language language{std::string(text)};
  if (text.empty()) return language;
  std::ranges::replace(language.tag, '_', '-');
  const std::vector<std::string> subtags = subtags_of(language.tag);
  const auto is_letter = [](char each) { return each >= 'a' && each <= 'z'; };
  const auto is_subtag = [&](const std::string& subtag) {
    return !subtag.empty() && subtag.size() <= 8 &&
           std::ranges::all_of(subtag, [&](char each) { return is_letter(each) || (each >= '0' && each <= '9'); });
  };
  const std::string& first = subtags.front();
  const bool starts_well = (first.size() == 2 || first.size() == 3) && std::ranges::all_of(first, is_letter);
  return starts_well && std::ranges::all_of(subtags, is_subtag) ? std::optional(language) : std::nullopt;
}

// ICU knows this too, but a scene that formats nothing should not need it.
bool scene::Language::is_right_to_left() const {
  constexpr auto scripts = spec::names("adlm", "arab", "aran", "hebr", "mand", "nkoo", "rohg", "samr", "syrc", "thaa");
  constexpr auto languages = spec::names("acm", "aeb", "apc", "ar", "arc", "ars", "ary", "arz", "azb", "bal", "ckb",
                                         "dv", "fa", "glk", "he", "iw", "ji", "ks", "lrc", "mzn", "nqo", "pnb", "prs",
                                         "ps", "rhg", "sd", "skr", "syr", "ug", "ur", "yi");
  if (tag.empty()) return false;
  const std::vector<std::string> subtags = subtags_of(tag);
  const bool names_script = subtags.size() > 1 && subtags[1].size() == 4 && subtags[1].front() > '9';
  return (names_script ? std::ranges::count(scripts, subtags[1]) : std::ranges::count(languages, subtags[0])) > 0;
}

void spec::Codec<scene::Language>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                        scene::Language& result) {
  const auto language = value.is_string() ? scene::Language::parse(value.string()) : std::nullopt;
  if (!language) return reader.fail_expecting(value, R"(a language tag such as "de" or "pt-BR")");
  result = *language;
}

spec::Form spec::Codec<scene::Language>::form(Schema& schema, const Range& range) {
  return Codec<std::string>::form(schema, range);
}

}  // namespace offstage
