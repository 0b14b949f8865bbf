#pragma once

#include "text/font/font.hpp"
#include "text/font/harfbuzz.hpp"

namespace offstage::text {

/// From the name, OS/2, head and fvar tables. HarfBuzz before 8.3.1 misreads STAT, so it is not asked for a style.
Font::Traits read_font_traits(hb_face_t* face);

/// The weight that CSS knows a font by. `style` is its name within its family, such as "Thin Italic".
int css_weight(int weight_class, std::string_view style);

/// Nothing if the font does not vary in that way.
std::optional<hb_ot_var_axis_info_t> find_axis(hb_face_t* face, hb_tag_t tag);

}  // namespace offstage::text
