#pragma once

#include <hb-ot.h>
#include <hb.h>

#include <memory>

#include "base/bytes.hpp"
#include "base/system/shared_library.hpp"

namespace offstage::text {

struct HarfBuzz {
  SharedLibrary library{"libharfbuzz.so.0", "libharfbuzz0b"};
  OFFSTAGE_IMPORT(hb_blob_create);
  OFFSTAGE_IMPORT(hb_blob_destroy);
  OFFSTAGE_IMPORT(hb_blob_get_data);
  OFFSTAGE_IMPORT(hb_buffer_add_codepoints);
  OFFSTAGE_IMPORT(hb_buffer_allocation_successful);
  OFFSTAGE_IMPORT(hb_buffer_create);
  OFFSTAGE_IMPORT(hb_buffer_destroy);
  OFFSTAGE_IMPORT(hb_buffer_get_glyph_infos);
  OFFSTAGE_IMPORT(hb_buffer_get_glyph_positions);
  OFFSTAGE_IMPORT(hb_buffer_set_direction);
  OFFSTAGE_IMPORT(hb_buffer_set_language);
  OFFSTAGE_IMPORT(hb_buffer_set_script);
  OFFSTAGE_IMPORT(hb_draw_funcs_create);
  OFFSTAGE_IMPORT(hb_draw_funcs_destroy);
  OFFSTAGE_IMPORT(hb_draw_funcs_set_close_path_func);
  OFFSTAGE_IMPORT(hb_draw_funcs_set_cubic_to_func);
  OFFSTAGE_IMPORT(hb_draw_funcs_set_line_to_func);
  OFFSTAGE_IMPORT(hb_draw_funcs_set_move_to_func);
  OFFSTAGE_IMPORT(hb_face_collect_unicodes);
  OFFSTAGE_IMPORT(hb_face_count);
  OFFSTAGE_IMPORT(hb_face_create);
  OFFSTAGE_IMPORT(hb_face_destroy);
  OFFSTAGE_IMPORT(hb_face_get_glyph_count);
  OFFSTAGE_IMPORT(hb_face_get_upem);
  OFFSTAGE_IMPORT(hb_face_reference_table);
  OFFSTAGE_IMPORT(hb_face_set_glyph_count);
  OFFSTAGE_IMPORT(hb_font_create);
  OFFSTAGE_IMPORT(hb_font_destroy);
  OFFSTAGE_IMPORT(hb_font_get_glyph_extents);
  OFFSTAGE_IMPORT(hb_font_get_h_extents);
  OFFSTAGE_IMPORT(hb_font_get_nominal_glyph);
  OFFSTAGE_IMPORT(hb_font_set_scale);
  OFFSTAGE_IMPORT(hb_font_set_variations);
  OFFSTAGE_IMPORT(hb_language_from_string);
  OFFSTAGE_IMPORT(hb_ot_color_glyph_get_layers);
  OFFSTAGE_IMPORT(hb_ot_color_glyph_reference_png);
  OFFSTAGE_IMPORT(hb_ot_color_glyph_reference_svg);
  OFFSTAGE_IMPORT(hb_ot_color_palette_get_colors);
  OFFSTAGE_IMPORT(hb_ot_layout_has_substitution);
  OFFSTAGE_IMPORT(hb_ot_layout_table_get_feature_tags);
  OFFSTAGE_IMPORT(hb_ot_metrics_get_position);
  OFFSTAGE_IMPORT(hb_ot_name_get_utf8);
  OFFSTAGE_IMPORT(hb_ot_var_find_axis_info);
  OFFSTAGE_IMPORT(hb_set_create);
  OFFSTAGE_IMPORT(hb_set_destroy);
  OFFSTAGE_IMPORT(hb_set_next);
  OFFSTAGE_IMPORT(hb_shape);
  OFFSTAGE_IMPORT(hb_unicode_combining_class);
  OFFSTAGE_IMPORT(hb_unicode_decompose);
  OFFSTAGE_IMPORT(hb_unicode_funcs_get_default);
  OFFSTAGE_IMPORT(hb_unicode_general_category);
  OFFSTAGE_IMPORT(hb_unicode_script);
  // Later releases keep this function, but their headers warn of its name.
  using DrawGlyph = void(hb_font_t*, hb_codepoint_t, hb_draw_funcs_t*, void*);
  DrawGlyph* draw_glyph = library.function<DrawGlyph>("hb_font_get_glyph_shape");
};

/// Opened on first use.
const HarfBuzz& harfbuzz();

/// One of HarfBuzz's objects, with the function that releases it.
template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// Owns bytes that HarfBuzz has handed out. What a font lacks is empty.
class Blob {
 public:
  explicit Blob(hb_blob_t* blob) : blob_(blob, harfbuzz().hb_blob_destroy) {}
  static Blob of_table(hb_face_t* face, hb_tag_t tag) { return Blob(harfbuzz().hb_face_reference_table(face, tag)); }

  hb_blob_t* get() const { return blob_.get(); }
  ByteView bytes() const;

 private:
  Owned<hb_blob_t> blob_;
};

}  // namespace offstage::text
