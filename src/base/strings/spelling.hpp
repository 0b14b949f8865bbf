#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace offstage {

/// The `known` names that `word` may be a slip for, the likeliest first and at most three.
std::vector<std::string_view> nearest_names(std::string_view word, std::span<const std::string_view> known);

/// The end of a message: `; did you mean "opacity"?`, or nothing when no name is near.
std::string spelling_hint(std::string_view word, std::span<const std::string_view> known);

/// `"a", "b" or "c"`
std::string alternatives(std::span<const std::string_view> names);

/// `1 row`, `2 rows`
std::string counted(std::size_t count, std::string_view noun);

/// A user's text for a message: in quotes, on one line, with no control characters, and cut short if long.
std::string in_quotes(std::string_view text);

/// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// Without ASCII white space at either end.
std::string_view trimmed(std::string_view text);

}  // namespace offstage
