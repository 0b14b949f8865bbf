#include "image/color_profile.hpp"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "image/alpha.hpp"

namespace offstage::image {
namespace {

struct LittleCms {
  SharedLibrary library{"liblcms2.so.2", "liblcms2-2"};
  OFFSTAGE_IMPORT(cmsOpenProfileFromMem);
  OFFSTAGE_IMPORT(cmsCreate_sRGBProfile);
  OFFSTAGE_IMPORT(cmsCloseProfile);
  OFFSTAGE_IMPORT(cmsGetColorSpace);
  OFFSTAGE_IMPORT(cmsCreateTransform);
  OFFSTAGE_IMPORT(cmsDeleteTransform);
  OFFSTAGE_IMPORT(cmsDoTransform);
};

const LittleCms& lcms() {
  static const LittleCms functions;
  return functions;
}

Error damaged_profile() { return bad_input("the picture's ICC profile is damaged, so its colours are unknown"); }

class IccProfile {
 public:
  explicit IccProfile(ByteView bytes)
      : handle_(lcms().cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())),
                lcms().cmsCloseProfile) {
    if (!handle_) throw damaged_profile();
  }

  cmsColorSpaceSignature space() const { return lcms().cmsGetColorSpace(handle_.get()); }

  /// Each pixel is read as `format`, and its first three bytes become sRGB.
  void apply(std::span<Rgba8> pixels, cmsUInt32Number format) const {
    // The tables that speed up a large picture take longer to make than a few pixels take without them.
    constexpr std::size_t few_pixels = 1024;
    const Handle srgb(lcms().cmsCreate_sRGBProfile(), lcms().cmsCloseProfile);
    if (!srgb) throw machine_fault("cannot start Little CMS");
    const std::unique_ptr<void, void (*)(cmsHTRANSFORM)> transform(
        lcms().cmsCreateTransform(handle_.get(), format, srgb.get(), TYPE_RGBA_8, INTENT_PERCEPTUAL,
                                  pixels.size() <= few_pixels ? cmsFLAGS_NOOPTIMIZE : 0),
        lcms().cmsDeleteTransform);
    if (!transform) throw damaged_profile();
    lcms().cmsDoTransform(transform.get(), pixels.data(), pixels.data(), static_cast<cmsUInt32Number>(pixels.size()));
  }

 private:
  using Handle = std::unique_ptr<void, cmsBool (*)(cmsHPROFILE)>;

  Handle handle_;
};

std::vector<Rgba8> every_grey() {
  std::vector<Rgba8> greys(256);
  std::uint8_t level = 0;
  for (Rgba8& grey : greys) {
    grey = {level, level, level, 255};
    ++level;
  }
  return greys;
}

/// sRGB's profile comes in many forms under many names, so it is known by what it does.
bool acts_as_srgb(const IccProfile& profile) {
  constexpr std::array<std::uint8_t, 5> levels{40, 90, 140, 200, 255};
  std::vector<Rgba8> before = every_grey();
  for (const std::uint8_t red : levels) {
    for (const std::uint8_t green : levels) {
      for (const std::uint8_t blue : levels) before.push_back({red, green, blue, 255});
    }
  }
  std::vector<Rgba8> after = before;
  profile.apply(after, TYPE_RGBA_8);
  return std::equal(before.begin(), before.end(), after.begin(), [](Rgba8 a, Rgba8 b) {
    return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)}) <= 1;
  });
}

void convert_greys(std::span<Rgba8> pixels, const IccProfile& profile) {
  const auto is_grey = [](Rgba8 pixel) { return pixel.red == pixel.green && pixel.red == pixel.blue; };
  if (!std::all_of(pixels.begin(), pixels.end(), is_grey)) return;
  std::vector<Rgba8> table = every_grey();
  profile.apply(table, TYPE_GRAY_8 | EXTRA_SH(3));
  for (Rgba8& pixel : pixels) pixel.red = pixel.green = pixel.blue = table[pixel.red].green;
}

/// Returns whether there was a profile for inks.
bool convert_profiled_inks(std::span<Rgba8> pixels, ByteView profile) {
  if (profile.empty()) return false;
  const IccProfile opened(profile);
  if (opened.space() != cmsSigCmykData) return false;
  opened.apply(pixels, TYPE_CMYK_8_REV);
  return true;
}

}  // namespace

void convert_to_srgb(std::span<Rgba8> pixels, ByteView profile) {
  if (profile.empty()) return;
  const IccProfile opened(profile);
  if (opened.space() == cmsSigGrayData) convert_greys(pixels, opened);
  if (opened.space() == cmsSigRgbData && !acts_as_srgb(opened)) opened.apply(pixels, TYPE_RGBA_8);
}

void convert_inks_to_srgb(std::span<Rgba8> pixels, ByteView profile) {
  // Without a profile, a colour is what its ink lets through times what black does: the arithmetic of premultiplying.
  if (!convert_profiled_inks(pixels, profile)) premultiply(pixels);
  for (Rgba8& pixel : pixels) pixel.alpha = 255;
}

}  // namespace offstage::image
