#include "text/installed_fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <tuple>

#include "base/shared_library.hpp"

namespace offstage::text {
namespace {

struct Fontconfig {
  SharedLibrary library{"libfontconfig.so.1", "libfontconfig1"};
  OFFSTAGE_IMPORT(FcConfigDestroy);
  OFFSTAGE_IMPORT(FcConfigGetFonts);
  OFFSTAGE_IMPORT(FcInitLoadConfigAndFonts);
  OFFSTAGE_IMPORT(FcPatternGetInteger);
  OFFSTAGE_IMPORT(FcPatternGetString);
  OFFSTAGE_IMPORT(FcWeightToOpenType);
};

void add_names(const Fontconfig& fc, const FcPattern* font, std::vector<InstalledFont>& fonts) {
  const auto number = [&](const char* key, int otherwise) {
    int value = 0;
    return fc.FcPatternGetInteger(font, key, 0, &value) == FcResultMatch ? value : otherwise;
  };
  const auto string = [&](const char* key, int place) {
    FcChar8* value = nullptr;
    return fc.FcPatternGetString(font, key, place, &value) == FcResultMatch ? reinterpret_cast<char*>(value) : nullptr;
  };
  const char* file = string(FC_FILE, 0);
  const char* format = string(FC_FONTFORMAT, 0);
  if (file == nullptr || format == nullptr) return;
  if (format != std::string_view("TrueType") && format != std::string_view("CFF")) return;
  if (std::filesystem::path(file).extension().native().starts_with(".woff")) return;

  // The upper half numbers a variable font's named instances.
  const std::size_t index = static_cast<std::size_t>(number(FC_INDEX, 0)) & 0xFFFFU;
  const int weight = fc.FcWeightToOpenType(number(FC_WEIGHT, FC_WEIGHT_REGULAR));
  const Design design{weight, weight, number(FC_SLANT, FC_SLANT_ROMAN) != FC_SLANT_ROMAN,
                      static_cast<double>(number(FC_WIDTH, FC_WIDTH_NORMAL))};
  for (int i = 0; const char* family = string(FC_FAMILY, i); ++i) fonts.push_back({family, file, index, design});
}

}  // namespace

std::vector<InstalledFont> list_installed_fonts() {
  const Fontconfig fc;
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(fc.FcInitLoadConfigAndFonts(), fc.FcConfigDestroy);
  const FcFontSet* set = config ? fc.FcConfigGetFonts(config.get(), FcSetSystem) : nullptr;
  std::vector<InstalledFont> fonts;
  for (int i = 0; set != nullptr && i < set->nfont; ++i) add_names(fc, set->fonts[i], fonts);
  std::ranges::stable_sort(fonts, {},
                           [](const InstalledFont& font) { return std::tie(font.file.native(), font.index); });
  return fonts;
}

}  // namespace offstage::text
