#pragma once

#include <string>
#include <string_view>

#include "base/random.hpp"

/// Changes that leave a text well formed, and so reach the code behind its parser. Random bytes seldom do.
namespace offstage::fuzz {

/// One of its numbers is replaced by one at the edge of some range.
std::string with_extreme_number(std::string text, Seed seed);

/// One of the donor's JSON members replaces a member of that name, or else joins an object.
std::string with_grafted_member(std::string text, std::string_view donor, Seed seed);

}  // namespace offstage::fuzz
