#include "text/font/installed_fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <chrono>
#include <tuple>

#include "base/io/file_version.hpp"
#include "base/system/shared_library.hpp"
#include "text/font/font_style.hpp"

namespace offstage::text {
namespace {

struct Fontconfig {
  SharedLibrary library{"libfontconfig.so.1", "libfontconfig1"};
  OFFSTAGE_IMPORT(FcConfigDestroy);
  OFFSTAGE_IMPORT(FcConfigGetFontDirs);
  OFFSTAGE_IMPORT(FcConfigGetFonts);
  OFFSTAGE_IMPORT(FcInitLoadConfigAndFonts);
  OFFSTAGE_IMPORT(FcPatternGetInteger);
  OFFSTAGE_IMPORT(FcPatternGetString);
  OFFSTAGE_IMPORT(FcStrListDone);
  OFFSTAGE_IMPORT(FcStrListNext);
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
  const char* style = string(FC_STYLE, 0);
  const int weight =
      css_weight(fc.FcWeightToOpenType(number(FC_WEIGHT, FC_WEIGHT_REGULAR)), style != nullptr ? style : "");
  const double width = number(FC_WIDTH, FC_WIDTH_NORMAL);
  const Design design{weight, weight, number(FC_SLANT, FC_SLANT_ROMAN) != FC_SLANT_ROMAN, width, width};
  for (int i = 0; const char* family = string(FC_FAMILY, i); ++i) fonts.push_back({family, file, index, design});
}

using Clock = std::chrono::system_clock;

/// Nothing if a folder has changed since `settled`, or may do so unseen. FcConfigUptoDate counts only whole seconds.
std::optional<Digest> version_of_folders(const std::vector<std::filesystem::path>& folders, Clock::time_point settled) {
  Hasher hasher;
  for (const std::filesystem::path& folder : folders) {
    struct stat status{};
    if (stat(folder.c_str(), &status) != 0) continue;
    const Clock::time_point changed =
        Clock::from_time_t(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    if (may_change_unseen(status) || (changed >= settled && changed <= Clock::now())) return std::nullopt;
    hasher.add(version_of(status));
  }
  return hasher.digest();
}

}  // namespace

InstalledFonts::InstalledFonts() {
  // Files are stamped by a clock that lags a little.
  const Clock::time_point start = Clock::now() - std::chrono::milliseconds(20);
  const Fontconfig fc;
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(fc.FcInitLoadConfigAndFonts(), fc.FcConfigDestroy);
  if (config) {
    const FcFontSet* set = fc.FcConfigGetFonts(config.get(), FcSetSystem);
    for (int i = 0; set != nullptr && i < set->nfont; ++i) add_names(fc, set->fonts[i], fonts_);
    const std::unique_ptr<FcStrList, void (*)(FcStrList*)> list(fc.FcConfigGetFontDirs(config.get()), fc.FcStrListDone);
    while (const FcChar8* folder = list ? fc.FcStrListNext(list.get()) : nullptr) {
      folders_.emplace_back(reinterpret_cast<const char*>(folder));
    }
  }
  std::ranges::stable_sort(fonts_, {},
                           [](const InstalledFont& font) { return std::tie(font.file.native(), font.index); });
  version_ = version_of_folders(folders_, start);
}

bool InstalledFonts::is_current() const {
  return version_ && version_ == version_of_folders(folders_, Clock::time_point::max());
}

}  // namespace offstage::text
