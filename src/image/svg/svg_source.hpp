#pragma once

#include <string>

#include "base/bytes.hpp"

namespace offstage::image {

/// Whether a file is an SVG or an SVGZ. Its start will do, unless very long comments come first.
bool is_svg(ByteView file);

/// An SVG or SVGZ file as UTF-8 that uses no entities of its own. One that is external, unknown or multiplies past the
/// limit is bad input.
std::string svg_source(ByteView file);

}  // namespace offstage::image
