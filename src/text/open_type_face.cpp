#include "text/open_type_face.hpp"

#include <new>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "image/decode.hpp"
#include "text/embolden.hpp"
#include "text/shared_cache.hpp"

namespace offstage::text {
namespace {

constexpr std::size_t artwork_budget = std::size_t{8} << 20U;
/// HarfBuzz counts in whole numbers, so its unit is this much finer than the font's.
constexpr int fineness = 16;
/// A made-up bold adds this much of an em to each side of a stem.
constexpr double thickening = 1.0 / 48;
constexpr double slant = 0.2;
constexpr unsigned text_color_index = 0xFFFF;

Path& path_at(void* data) { return *static_cast<Path*>(data); }

/// HarfBuzz turns quadratic curves into cubic ones for a pen that takes no other.
Owned<hb_draw_funcs_t> make_pen() {
  const HarfBuzz& hb = harfbuzz();
  Owned<hb_draw_funcs_t> pen(hb.hb_draw_funcs_create(), hb.hb_draw_funcs_destroy);
  const auto move = [](hb_draw_funcs_t*, void* path, hb_draw_state_t*, float x, float y, void*) {
    path_at(path).move_to({x, y});
  };
  const auto line = [](hb_draw_funcs_t*, void* path, hb_draw_state_t*, float x, float y, void*) {
    path_at(path).line_to({x, y});
  };
  const auto cubic = [](hb_draw_funcs_t*, void* path, hb_draw_state_t*, float x1, float y1, float x2, float y2, float x,
                        float y, void*) { path_at(path).cubic_to({x1, y1}, {x2, y2}, {x, y}); };
  const auto close = [](hb_draw_funcs_t*, void* path, hb_draw_state_t*, void*) { path_at(path).close(); };
  hb.hb_draw_funcs_set_move_to_func(pen.get(), move, nullptr, nullptr);
  hb.hb_draw_funcs_set_line_to_func(pen.get(), line, nullptr, nullptr);
  hb.hb_draw_funcs_set_cubic_to_func(pen.get(), cubic, nullptr, nullptr);
  hb.hb_draw_funcs_set_close_path_func(pen.get(), close, nullptr, nullptr);
  return pen;
}

std::vector<hb_feature_t> features_of(const Run& run) {
  std::vector<hb_feature_t> features;
  const auto forbid_ligatures = [&](std::size_t begin, std::size_t end) {
    for (const hb_tag_t tag : {HB_TAG('l', 'i', 'g', 'a'), HB_TAG('c', 'l', 'i', 'g')}) {
      features.push_back({tag, 0, static_cast<unsigned>(begin), static_cast<unsigned>(end)});
    }
  };
  if (!run.has_ligatures) forbid_ligatures(HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END);
  for (const std::size_t seam : run.seams) forbid_ligatures(seam - 1, seam);
  return features;
}

class OpenTypeFace final : public Face {
 public:
  OpenTypeFace(hb_face_t* tables, const Variation& variation, const Digest& digest)
      : tables_(tables), font_(hb_.hb_font_create(tables), hb_.hb_font_destroy), variation_(variation) {
    const int units = static_cast<int>(hb_.hb_face_get_upem(tables)) * fineness;
    to_ems_ = Affine::scaling({1.0 / units, -1.0 / units});
    hb_.hb_font_set_scale(font_.get(), units, units);
    vary();

    hb_font_extents_t extents{};
    hb_.hb_font_get_h_extents(font_.get(), &extents);
    const double half_gap = extents.line_gap / 2.0;
    const bool has_color = hb_.hb_ot_color_has_png(tables) != 0 || hb_.hb_ot_color_has_layers(tables) != 0;
    traits_ = {digest, (extents.ascender + half_gap) / units, (half_gap - extents.descender) / units,
               has_color && (!has('A') || has(U'\U0001F600'))};
    if (traits_.is_emoji) variation_.thickened = variation_.slanted = false;
  }

  const Traits& traits() const override { return traits_; }

  bool has(char32_t character) const override {
    hb_codepoint_t glyph = 0;
    return hb_.hb_font_get_nominal_glyph(font_.get(), character, &glyph) != 0;
  }

  std::vector<Glyph> shape(const Run& run) const override {
    const Owned<hb_buffer_t> buffer = buffer_of(run);
    require_spare_memory();
    const std::vector<hb_feature_t> features = features_of(run);
    hb_.hb_shape(font_.get(), buffer.get(), features.data(), static_cast<unsigned>(features.size()));
    if (hb_.hb_buffer_allocation_successful(buffer.get()) == 0) {
      throw bad_input("the font's rules make more glyphs of this text than HarfBuzz's limit");
    }

    unsigned count = 0;
    const hb_glyph_info_t* infos = hb_.hb_buffer_get_glyph_infos(buffer.get(), &count);
    const hb_glyph_position_t* positions = hb_.hb_buffer_get_glyph_positions(buffer.get(), nullptr);
    std::vector<Glyph> glyphs(count);
    for (unsigned i = 0; i < count; ++i) {
      const hb_glyph_position_t& position = positions[i];
      Glyph& glyph = glyphs[i];
      glyph = {infos[i].codepoint, infos[i].cluster, in_ems(position.x_advance, 0).x,
               in_ems(position.x_offset, position.y_offset)};
      if (variation_.slanted) glyph.offset.x -= glyph.offset.y * slant;
      if (variation_.thickened && glyph.advance > 0) glyph.advance += 2 * thickening;
    }
    return glyphs;
  }

  std::shared_ptr<const Artwork> artwork(std::uint32_t glyph) const override {
    return artworks_.get({glyph, 0}, [&] { return draw(glyph); }, bytes_in);
  }

 private:
  static std::size_t bytes_in(const Artwork& artwork) {
    std::size_t bytes = artwork.outline.points().size_bytes();
    for (const Artwork::Layer& layer : artwork.layers) bytes += layer.outline.points().size_bytes();
    return bytes + (artwork.picture ? artwork.picture->bitmap.pixels().size_bytes() : 0);
  }

  Vec2 in_ems(hb_position_t x, hb_position_t y) const {
    return to_ems_.point({static_cast<double>(x), static_cast<double>(y)});
  }

  /// A variable font's own italic or slant is better than a made-up one.
  void vary() {
    std::vector<hb_variation_t> axes{{HB_OT_TAG_VAR_AXIS_WEIGHT, static_cast<float>(variation_.weight)}};
    for (const hb_variation_t italic :
         {hb_variation_t{HB_OT_TAG_VAR_AXIS_ITALIC, 1}, {HB_OT_TAG_VAR_AXIS_SLANT, -12}}) {
      hb_ot_var_axis_info_t axis{};
      if (!variation_.slanted || hb_.hb_ot_var_find_axis_info(tables_, italic.tag, &axis) == 0) continue;
      axes.push_back(italic);
      variation_.slanted = false;
    }
    hb_.hb_font_set_variations(font_.get(), axes.data(), static_cast<unsigned>(axes.size()));
  }

  /// Nothing is left for HarfBuzz to guess, as it would ask the locale.
  Owned<hb_buffer_t> buffer_of(const Run& run) const {
    Owned<hb_buffer_t> buffer(hb_.hb_buffer_create(), hb_.hb_buffer_destroy);
    hb_.hb_buffer_add_codepoints(buffer.get(), reinterpret_cast<const hb_codepoint_t*>(run.paragraph.data()),
                                 static_cast<int>(run.paragraph.size()), static_cast<unsigned>(run.begin),
                                 static_cast<int>(run.end - run.begin));
    if (hb_.hb_buffer_allocation_successful(buffer.get()) == 0) throw std::bad_alloc();
    hb_.hb_buffer_set_direction(buffer.get(), run.right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_.hb_buffer_set_script(buffer.get(), static_cast<hb_script_t>(run.script));
    hb_.hb_buffer_set_language(buffer.get(),
                               hb_.hb_language_from_string(run.language.data(), static_cast<int>(run.language.size())));
    return buffer;
  }

  Artwork draw(std::uint32_t glyph) const {
    require_spare_memory();
    Artwork artwork;
    if (add_picture(glyph, artwork)) return artwork;
    unsigned count = hb_.hb_ot_color_glyph_get_layers(tables_, glyph, 0, nullptr, nullptr);
    std::vector<hb_ot_color_layer_t> layers(count);
    hb_.hb_ot_color_glyph_get_layers(tables_, glyph, 0, &count, layers.data());
    for (const hb_ot_color_layer_t& layer : layers) {
      artwork.layers.push_back({outline_of(layer.glyph), palette_color(layer.color_index)});
    }
    if (layers.empty()) artwork.outline = outline_of(glyph);
    artwork.outline_bounds = artwork.outline.bounds();
    return artwork;
  }

  bool add_picture(std::uint32_t glyph, Artwork& artwork) const {
    const Owned<hb_blob_t> png(hb_.hb_ot_color_glyph_reference_png(font_.get(), glyph), hb_.hb_blob_destroy);
    unsigned length = 0;
    const char* data = hb_.hb_blob_get_data(png.get(), &length);
    hb_glyph_extents_t extents{};
    if (length == 0 || hb_.hb_font_get_glyph_extents(font_.get(), glyph, &extents) == 0) return false;
    const ByteView file = as_bytes({data, length});
    artwork.picture = std::make_shared<const image::Picture>(image::decode_picture(file, Digest::of(file)));
    artwork.region = PixelRect::of(artwork.picture->bitmap.size());
    artwork.picture_box = Rect::of(in_ems(extents.x_bearing, extents.y_bearing), in_ems(extents.width, extents.height));
    return true;
  }

  Path outline_of(std::uint32_t glyph) const {
    Path drawn;
    hb_.draw_glyph(font_.get(), glyph, pen_.get(), &drawn);
    Affine change = to_ems_;
    if (variation_.slanted) change = Affine{{1, 0}, {-slant, 1}, {}} * change;
    if (variation_.thickened) change.origin.x += thickening;
    Path outline;
    outline.append(drawn, change);
    return variation_.thickened ? emboldened(outline, thickening) : outline;
  }

  std::optional<Color> palette_color(unsigned index) const {
    hb_color_t color = 0;
    unsigned count = index == text_color_index ? 0 : 1;
    hb_.hb_ot_color_palette_get_colors(tables_, 0, index, &count, &color);
    if (count == 0) return std::nullopt;
    return Color{hb_color_get_red(color) / 255.0, hb_color_get_green(color) / 255.0, hb_color_get_blue(color) / 255.0,
                 hb_color_get_alpha(color) / 255.0};
  }

  const HarfBuzz& hb_ = harfbuzz();
  hb_face_t* tables_;  ///< Kept alive by `font_`.
  Owned<hb_font_t> font_;
  Owned<hb_draw_funcs_t> pen_ = make_pen();
  Variation variation_;
  Affine to_ems_;
  Traits traits_;
  mutable SharedCache<Artwork> artworks_{artwork_budget};
};

}  // namespace

std::shared_ptr<const Face> make_open_type_face(hb_face_t* tables, const Variation& variation, const Digest& digest) {
  require_spare_memory();
  return std::make_shared<const OpenTypeFace>(tables, variation, digest);
}

}  // namespace offstage::text
