#include "image/svg/svg.hpp"

#include "image/svg/svg_inliner.hpp"

namespace offstage::image {

Svg::Svg(ByteView file, const FileReader& read) : markup_(SvgInliner(read, text_, warnings_).inlined(file)) {}

}  // namespace offstage::image
