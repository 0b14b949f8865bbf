#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/variables.hpp"

namespace offstage::data {

/// `owner` for `owner.login`.
constexpr std::string_view outer_name(std::string_view name) { return name.substr(0, name.find('.')); }

/// As Variables::text_of, for a part of a value, such as `owner.login` or `tags.0`. A missing part is bad input.
std::optional<std::string> nested_text(std::string_view name, const Variables& variables, const Sources& sources,
                                       std::size_t combination);

}  // namespace offstage::data
