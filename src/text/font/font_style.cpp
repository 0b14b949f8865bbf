#include "text/font/font_style.hpp"

#include <algorithm>
#include <array>

#include "base/strings/spelling.hpp"
#include "image/codec/reading.hpp"

namespace offstage::text {
namespace {

/// Nothing if the table is absent or too short.
std::optional<unsigned> word_in_table(hb_face_t* face, hb_tag_t tag, unsigned offset) {
  const Blob table = Blob::of_table(face, tag);
  if (table.bytes().size() < offset + 2) return std::nullopt;
  return image::big_endian(table.bytes().subspan(offset, 2));
}

std::string name_in_font(hb_face_t* face, hb_ot_name_id_t id) {
  std::array<char, 256> name{};
  unsigned length = name.size();
  harfbuzz().hb_ot_name_get_utf8(face, id, HB_LANGUAGE_INVALID, &length, name.data());
  return {name.data(), length};
}

bool is_style_word(std::string_view word, bool varies_in_width) {
  constexpr std::array weights{"thin",  "hairline", "light", "regular", "medium", "bold",
                               "black", "heavy",    "extra", "ultra",   "semi",   "demi"};
  std::string rest = lower_case(word);
  for (const std::string_view degree : {"extra", "ultra", "semi", "demi"}) {
    if (rest.starts_with(degree) && rest != degree) rest.erase(0, degree.size());
  }
  return std::ranges::count(weights, rest) > 0 || (varies_in_width && (rest == "condensed" || rest == "expanded"));
}

std::vector<std::string> family_names(hb_face_t* face, const Design& design) {
  std::vector<std::string> names{name_in_font(face, HB_OT_NAME_ID_FONT_FAMILY)};
  const std::string family = name_in_font(face, HB_OT_NAME_ID_TYPOGRAPHIC_FAMILY);
  if (!family.empty()) names.insert(names.begin(), family);
  // Tools that subset a font drop that name, and leave one such as "Inter SemiBold". Every weight that is cut from a
  // variable font, and so has its STAT table, may be named after the lightest, as "Noto Sans JP Thin" is.
  const bool may_name_its_weight = family.empty() && (design.lightest != 400 || design.heaviest != 400);
  if (may_name_its_weight || word_in_table(face, HB_TAG('S', 'T', 'A', 'T'), 0)) {
    for (std::size_t space = 0; (space = names.front().rfind(' ')) != std::string::npos;) {
      if (!is_style_word(names.front().substr(space + 1), design.narrowest < design.widest)) break;
      names.insert(names.begin(), names.front().substr(0, space));
    }
  }
  return names;
}

Design design_of(hb_face_t* face) {
  constexpr hb_tag_t os2 = HB_TAG('O', 'S', '/', '2');
  constexpr std::array<double, 9> widths{50, 62.5, 75, 87.5, 100, 112.5, 125, 150, 200};
  constexpr unsigned italic_or_oblique = 0x201;
  const unsigned mac_style = word_in_table(face, HB_TAG('h', 'e', 'a', 'd'), 44).value_or(0);
  const unsigned width_class = word_in_table(face, os2, 6).value_or(0);
  unsigned weight_class = word_in_table(face, os2, 4).value_or(0);
  if ((weight_class == 0 || weight_class == 400) && (mac_style & 1U) != 0) weight_class = 700;
  std::string style = name_in_font(face, HB_OT_NAME_ID_TYPOGRAPHIC_SUBFAMILY);
  if (style.empty()) style = name_in_font(face, HB_OT_NAME_ID_FONT_FAMILY);

  Design design;
  design.lightest = design.heaviest = css_weight(static_cast<int>(weight_class), style);
  if (width_class >= 1 && width_class <= widths.size()) design.narrowest = design.widest = widths.at(width_class - 1);
  design.italic = (word_in_table(face, os2, 62).value_or(0) & italic_or_oblique) != 0 || (mac_style & 2U) != 0;
  if (const auto axis = find_axis(face, HB_OT_TAG_VAR_AXIS_WEIGHT)) {
    design.lightest = static_cast<int>(axis->min_value);
    design.heaviest = static_cast<int>(axis->max_value);
  }
  if (const auto axis = find_axis(face, HB_OT_TAG_VAR_AXIS_WIDTH)) {
    design.narrowest = axis->min_value;
    design.widest = axis->max_value;
  }
  for (const hb_tag_t tag : {HB_OT_TAG_VAR_AXIS_ITALIC, HB_OT_TAG_VAR_AXIS_SLANT}) {
    // One that leans only by the default of an axis can stand upright.
    const auto axis = find_axis(face, tag);
    if (axis && axis->default_value != 0) design.italic = axis->min_value > 0 || axis->max_value < 0;
  }
  return design;
}

}  // namespace

Font::Traits read_font_traits(hb_face_t* face) {
  const Design design = design_of(face);
  return {family_names(face, design), design, find_axis(face, HB_OT_TAG_VAR_AXIS_OPTICAL_SIZE).has_value()};
}

int css_weight(int weight_class, std::string_view style) {
  if (weight_class <= 0) return 400;
  if (weight_class < 10) return weight_class * 100;
  // Windows smears a font whose class is under 250, so the two lightest weights are often stored as 250 or 275.
  if (weight_class != 250 && weight_class != 275) return std::min(weight_class, 1000);
  std::string name = lower_case(style);
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '-'; });
  const auto says = [&](std::string_view word) { return name.find(word) != std::string::npos; };
  if (says("extralight") || says("ultralight")) return 200;
  return says("thin") || says("hairline") ? 100 : weight_class;
}

std::optional<hb_ot_var_axis_info_t> find_axis(hb_face_t* face, hb_tag_t tag) {
  hb_ot_var_axis_info_t axis{};
  if (harfbuzz().hb_ot_var_find_axis_info(face, tag, &axis) == 0) return std::nullopt;
  return axis;
}

}  // namespace offstage::text
