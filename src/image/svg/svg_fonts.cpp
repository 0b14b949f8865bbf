#include "image/svg/svg_fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>
#include <pango/pangofc-fontmap.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/io/files.hpp"
#include "base/system/shared_library.hpp"

namespace offstage::image {
namespace {

struct PangoFonts {
  SharedLibrary library{"libpangocairo-1.0.so.0", "librsvg2-2"};
  OFFSTAGE_IMPORT(pango_cairo_font_map_new);
  OFFSTAGE_IMPORT(pango_cairo_font_map_set_default);
  OFFSTAGE_IMPORT(pango_fc_font_map_set_config);
  OFFSTAGE_IMPORT(g_object_unref);
  OFFSTAGE_IMPORT(FcConfigCreate);
  OFFSTAGE_IMPORT(FcConfigDestroy);
  OFFSTAGE_IMPORT(FcConfigAppFontAddFile);
  OFFSTAGE_IMPORT(FcConfigGetFonts);
  OFFSTAGE_IMPORT(FcPatternAddString);
  OFFSTAGE_IMPORT(FcPatternAddInteger);
  OFFSTAGE_IMPORT(FcPatternDel);
  OFFSTAGE_IMPORT(FcWeightFromOpenType);
};

const PangoFonts& pango_fonts() {
  static const PangoFonts functions;
  return functions;
}

/// Fontconfig takes only paths. Cairo remembers a font by its path for as long as the process lasts, so a path must
/// never come to mean another font.
class FontPaths {
 public:
  std::string of(const SvgFont& font) {
    const std::lock_guard lock(mutex_);
    Descriptor& held = files_[font.digest];
    if (!held.is_open()) {
      Descriptor file(memfd_create("font", MFD_CLOEXEC));
      if (!file.is_open() || !file.write_all(*font.file))
        throw machine_fault("cannot hold a font for an SVG's text in memory");
      held = std::move(file);
    }
    return fmt::format("/proc/self/fd/{}", held.number());
  }

 private:
  std::mutex mutex_;
  std::map<Digest, Descriptor> files_;
};

const FcChar8* fc_string(const std::string& text) { return reinterpret_cast<const FcChar8*>(text.c_str()); }

/// `patterns` are those of one file.
void rename_patterns(std::span<FcPattern* const> patterns, const SvgFontName& name) {
  const PangoFonts& pango = pango_fonts();
  for (FcPattern* const pattern : patterns) pango.FcPatternAddString(pattern, FC_FAMILY, fc_string(name.family));
  // A variable font has one for each of its styles, which can answer for themselves.
  if (patterns.size() != 1) return;
  const auto set = [&](const char* property, int value) {
    pango.FcPatternDel(patterns.front(), property);
    pango.FcPatternAddInteger(patterns.front(), property, value);
  };
  set(FC_WEIGHT, pango.FcWeightFromOpenType(name.weight));
  set(FC_SLANT, name.is_italic ? FC_SLANT_ITALIC : FC_SLANT_ROMAN);
}

}  // namespace

SvgFontScope::SvgFontScope(std::span<const SvgFont> fonts) {
  if (fonts.empty()) return;
  static FontPaths paths;
  const PangoFonts& pango = pango_fonts();
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(pango.FcConfigCreate(), pango.FcConfigDestroy);
  for (int known = 0; const SvgFont& font : fonts) {
    if (pango.FcConfigAppFontAddFile(config.get(), fc_string(paths.of(font))) == FcFalse)
      throw machine_fault("Fontconfig cannot open a font for an SVG's text; is /proc mounted?");
    const FcFontSet* const all = pango.FcConfigGetFonts(config.get(), FcSetApplication);
    if (font.name) rename_patterns({all->fonts + known, all->fonts + all->nfont}, *font.name);
    known = all->nfont;
  }
  const std::unique_ptr<PangoFontMap, void (*)(void*)> map(pango.pango_cairo_font_map_new(), pango.g_object_unref);
  pango.pango_fc_font_map_set_config(reinterpret_cast<PangoFcFontMap*>(map.get()), config.get());
  pango.pango_cairo_font_map_set_default(reinterpret_cast<PangoCairoFontMap*>(map.get()));
  is_set_ = true;
}

SvgFontScope::~SvgFontScope() {
  if (is_set_) pango_fonts().pango_cairo_font_map_set_default(nullptr);
}

}  // namespace offstage::image
