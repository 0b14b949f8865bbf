#include "text/font/open_type_face.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <new>
#include <utility>

#include "base/error.hpp"
#include "base/system/memory.hpp"
#include "image/codec/decode.hpp"
#include "text/font/embolden.hpp"
#include "text/font/font_style.hpp"
#include "text/segments.hpp"
#include "text/shared_cache.hpp"

namespace offstage::text {
namespace {

constexpr std::size_t artwork_budget = std::size_t{8} << 20U;
/// HarfBuzz counts in whole numbers, so its unit is this much finer than the font's.
constexpr int fineness = 16;
/// A made-up bold adds this much of an em to each side of a stem. As in Chromium, glyphs keep their advances.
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
  if (!run.has_ligatures) {
    forbid_ligatures(HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END);
    // Fonts for code build their ligatures from contextual alternates.
    features.push_back({HB_TAG('c', 'a', 'l', 't'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END});
  }
  for (const auto& [tag, value] : run.features) {
    features.push_back({tag, static_cast<std::uint32_t>(value), HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END});
  }
  for (const std::size_t seam : run.seams) forbid_ligatures(seam - 1, seam);
  return features;
}

bool has_table(hb_face_t* face, hb_tag_t tag) { return !Blob::of_table(face, tag).bytes().empty(); }

/// The sign that is canonically equal to a character, where fonts often hold only the sign. Otherwise 0.
char32_t equal_sign_of(char32_t character) {
  if (character == U'\u03A9') return U'\u2126';
  return character == U'\u3008' || character == U'\u3009' ? character - U'\u3008' + U'\u2329' : 0;
}

class OpenTypeFace final : public Face {
 public:
  OpenTypeFace(hb_face_t* tables, std::shared_ptr<const SvgGlyphs> svg, Variation variation, const Digest& digest)
      : tables_(tables),
        svg_(std::move(svg)),
        font_(hb_.hb_font_create(tables), hb_.hb_font_destroy),
        variation_(std::move(variation)),
        inks_(hb_.hb_face_get_glyph_count(tables)) {
    const int units = static_cast<int>(hb_.hb_face_get_upem(tables)) * fineness;
    to_ems_ = Affine::scaling({1.0 / units, -1.0 / units});
    hb_.hb_font_set_scale(font_.get(), units, units);
    vary();

    hb_font_extents_t extents{};
    hb_.hb_font_get_h_extents(font_.get(), &extents);
    const double half_gap = extents.line_gap / 2.0;
    const bool has_svg = has_table(tables, HB_TAG('S', 'V', 'G', ' '));
    const bool has_color = has_svg || has_table(tables, HB_TAG('C', 'O', 'L', 'R')) ||
                           has_table(tables, HB_TAG('C', 'B', 'D', 'T')) ||
                           has_table(tables, HB_TAG('s', 'b', 'i', 'x'));
    spells_icons_ = !has_svg && glyph_for('a') != Glyph::missing && !has_ink(glyph_for('a')) &&
                    hb_.hb_ot_layout_has_substitution(tables) != 0;
    traits_ = {digest, (extents.ascender + half_gap) / units, (half_gap - extents.descender) / units,
               has_color && (glyph_for('A') == Glyph::missing || glyph_for(U'\U0001F600') != Glyph::missing),
               has_color || spells_icons_};
    read_rule(HB_OT_METRICS_TAG_UNDERLINE_OFFSET, HB_OT_METRICS_TAG_UNDERLINE_SIZE, traits_.underline);
    read_rule(HB_OT_METRICS_TAG_STRIKEOUT_OFFSET, HB_OT_METRICS_TAG_STRIKEOUT_SIZE, traits_.strike);
    if (traits_.is_emoji) variation_.thickened = variation_.slanted = false;
  }

  const Traits& traits() const override { return traits_; }

  bool has(char32_t character) const override {
    if (const hb_codepoint_t glyph = glyph_for(character); glyph != Glyph::missing) {
      return has_ink(glyph) || is_blank(character) || spells_icons_;
    }
    // HarfBuzz makes these from other glyphs.
    if (is_fixed_space(character)) return has(' ');
    if (character == U'\u2011') return has(U'\u2010');
    const auto [base, mark] = decompose(character);
    return base != 0 && has(base) && (mark == 0 || has(mark));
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
      const bool needs_ink =
          traits_.may_shape_blanks && glyph.advance != 0 && !is_blank(run.paragraph[glyph.character]);
      if (needs_ink && !has_ink(glyph.id)) glyph.id = Glyph::missing;
    }
    return glyphs;
  }

  std::shared_ptr<const Artwork> artwork(std::uint32_t glyph) const override {
    return artworks_.get({glyph, 0}, [&] { return draw(glyph); }, bytes_in);
  }

  bool has_feature(std::uint32_t tag) const override {
    for (const hb_tag_t table : {HB_OT_TAG_GSUB, HB_OT_TAG_GPOS}) {
      unsigned count = hb_.hb_ot_layout_table_get_feature_tags(tables_, table, 0, nullptr, nullptr);
      std::vector<hb_tag_t> tags(count);
      hb_.hb_ot_layout_table_get_feature_tags(tables_, table, 0, &count, tags.data());
      if (std::ranges::count(tags, tag) > 0) return true;
    }
    // Older fonts keep their kerning in a table of that name.
    return tag == HB_TAG('k', 'e', 'r', 'n') && has_table(tables_, tag);
  }

  std::optional<std::pair<double, double>> axis_range(std::uint32_t tag) const override {
    const auto axis = find_axis(tables_, tag);
    if (!axis) return std::nullopt;
    return std::pair<double, double>{axis->min_value, axis->max_value};
  }

 private:
  enum class Ink : std::uint8_t { unknown, none, some };

  static std::size_t bytes_in(const Artwork& artwork) {
    std::size_t bytes = artwork.outline.points().size_bytes();
    for (const Artwork::Layer& layer : artwork.layers) bytes += layer.outline.points().size_bytes();
    return bytes + (static_cast<std::size_t>(artwork.region.size().area()) * sizeof(image::Rgba8));
  }

  Vec2 in_ems(hb_position_t x, hb_position_t y) const {
    return to_ems_.point({static_cast<double>(x), static_cast<double>(y)});
  }

  /// Leaves `rule` as it is if the font has none.
  void read_rule(hb_ot_metrics_tag_t offset, hb_ot_metrics_tag_t size, Rule& rule) const {
    hb_position_t top = 0;
    hb_position_t thickness = 0;
    hb_.hb_ot_metrics_get_position(font_.get(), offset, &top);
    hb_.hb_ot_metrics_get_position(font_.get(), size, &thickness);
    if (thickness > 0) rule = {in_ems(0, top).y, -in_ems(0, thickness).y};
  }

  hb_codepoint_t nominal_glyph(char32_t character) const {
    hb_codepoint_t glyph = Glyph::missing;
    return hb_.hb_font_get_nominal_glyph(font_.get(), character, &glyph) != 0 ? glyph : Glyph::missing;
  }

  char32_t spelling_of(char32_t character) const {
    const char32_t sign = equal_sign_of(character);
    return sign != 0 && nominal_glyph(character) == Glyph::missing ? sign : character;
  }

  hb_codepoint_t glyph_for(char32_t character) const { return nominal_glyph(spelling_of(character)); }

  /// A glyph that is only in COLR version 1 has none, as that is not drawn.
  bool has_ink(hb_codepoint_t glyph) const {
    if (glyph >= inks_.size()) return false;
    if (inks_[glyph] == Ink::unknown) {
      const Blob png(hb_.hb_ot_color_glyph_reference_png(font_.get(), glyph));
      const bool has_layers = hb_.hb_ot_color_glyph_get_layers(tables_, glyph, 0, nullptr, nullptr) > 0;
      const bool is_plain_to_see = !png.bytes().empty() || has_layers || !outline_of(glyph).bounds().empty();
      inks_[glyph] = is_plain_to_see || artwork(glyph)->picture ? Ink::some : Ink::none;
    }
    return inks_[glyph] == Ink::some;
  }

  /// Sets the axes as CSS does. HarfBuzz keeps each within its range, and passes over those that the font lacks.
  void vary() {
    constexpr float oblique_degrees = -14;
    // A variable font's own italic or slant is better than a made-up one.
    const auto italic = find_axis(tables_, HB_OT_TAG_VAR_AXIS_ITALIC);
    const auto lean = find_axis(tables_, HB_OT_TAG_VAR_AXIS_SLANT);
    const bool is_italic = variation_.slanted && italic && italic->max_value > 0;
    const bool leans = variation_.slanted && !is_italic && lean && lean->min_value < 0;
    if (is_italic || leans) variation_.slanted = false;
    std::vector<hb_variation_t> axes{{{HB_OT_TAG_VAR_AXIS_WEIGHT, static_cast<float>(variation_.weight)},
                                      {HB_OT_TAG_VAR_AXIS_WIDTH, 100},
                                      {HB_OT_TAG_VAR_AXIS_OPTICAL_SIZE, static_cast<float>(variation_.optical_size)},
                                      {HB_OT_TAG_VAR_AXIS_ITALIC, is_italic ? 1.0F : 0.0F},
                                      {HB_OT_TAG_VAR_AXIS_SLANT, leans ? oblique_degrees : 0.0F}}};
    for (const auto& [tag, value] : variation_.axes) axes.push_back({tag, static_cast<float>(value)});
    hb_.hb_font_set_variations(font_.get(), axes.data(), static_cast<unsigned>(axes.size()));
  }

  /// Nothing is left for HarfBuzz to guess, as it would ask the locale.
  Owned<hb_buffer_t> buffer_of(const Run& run) const {
    Owned<hb_buffer_t> buffer(hb_.hb_buffer_create(), hb_.hb_buffer_destroy);
    hb_.hb_buffer_add_codepoints(buffer.get(), reinterpret_cast<const hb_codepoint_t*>(run.paragraph.data()),
                                 static_cast<int>(run.paragraph.size()), static_cast<unsigned>(run.begin),
                                 static_cast<int>(run.end - run.begin));
    if (hb_.hb_buffer_allocation_successful(buffer.get()) == 0) throw std::bad_alloc();
    unsigned count = 0;
    hb_glyph_info_t* characters = hb_.hb_buffer_get_glyph_infos(buffer.get(), &count);
    for (hb_glyph_info_t& each : std::span(characters, count)) each.codepoint = spelling_of(each.codepoint);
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
    if (layers.empty() && !svg_->add_picture(glyph, artwork)) artwork.outline = outline_of(glyph);
    artwork.outline_bounds = artwork.outline.bounds();
    return artwork;
  }

  bool add_picture(std::uint32_t glyph, Artwork& artwork) const {
    const Blob png(hb_.hb_ot_color_glyph_reference_png(font_.get(), glyph));
    const ByteView file = png.bytes();
    hb_glyph_extents_t extents{};
    if (file.empty() || hb_.hb_font_get_glyph_extents(font_.get(), glyph, &extents) == 0) return false;
    artwork.picture = image::picture_of(image::decode_pixels(file).bitmap, Digest::of(file));
    artwork.region = PixelRect::of(artwork.picture->size);
    artwork.picture_box = Rect::of(in_ems(extents.x_bearing, extents.y_bearing), in_ems(extents.width, extents.height));
    return true;
  }

  Path outline_of(std::uint32_t glyph) const {
    Path drawn;
    hb_.draw_glyph(font_.get(), glyph, pen_.get(), &drawn);
    Affine change = to_ems_;
    if (variation_.slanted) change = Affine{{1, 0}, {-slant, 1}, {}} * change;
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
  std::shared_ptr<const SvgGlyphs> svg_;
  Owned<hb_font_t> font_;
  Owned<hb_draw_funcs_t> pen_ = make_pen();
  Variation variation_;
  Affine to_ems_;
  Traits traits_;
  bool spells_icons_ = false;                   ///< Its letters are blank, and are there for ligatures to replace.
  mutable std::vector<std::atomic<Ink>> inks_;  ///< By glyph.
  mutable SharedCache<Artwork> artworks_{artwork_budget};
};

}  // namespace

std::shared_ptr<const Face> make_open_type_face(hb_face_t* tables, std::shared_ptr<const SvgGlyphs> svg,
                                                const Variation& variation, const Digest& digest) {
  require_spare_memory();
  return std::make_shared<const OpenTypeFace>(tables, std::move(svg), variation, digest);
}

}  // namespace offstage::text
