#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "image/codec/warnings.hpp"

// What librsvg 2.54 would drop in silence, or would draw by the machine's locale.
namespace offstage::image {

/// Rewrites an element in terms that librsvg has, or else warns.
void bridge_gaps(pugi::xml_node element, Warnings& warnings);
/// The same for a style sheet, or a `style`, with no comments.
std::string with_gaps_bridged(std::string_view css, Warnings& warnings);

}  // namespace offstage::image
