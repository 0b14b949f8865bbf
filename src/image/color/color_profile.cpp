#include "image/color/color_profile.hpp"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <vector>

#include "base/system/shared_library.hpp"
#include "image/alpha.hpp"
#include "image/codec/reading.hpp"
#include "image/color/cie_colors.hpp"

namespace offstage::image {
namespace {

struct LittleCms {
  SharedLibrary library{"liblcms2.so.2", "liblcms2-2"};
  OFFSTAGE_IMPORT(cmsOpenProfileFromMem);
  OFFSTAGE_IMPORT(cmsCreate_sRGBProfile);
  OFFSTAGE_IMPORT(cmsCreateRGBProfile);
  OFFSTAGE_IMPORT(cmsCloseProfile);
  OFFSTAGE_IMPORT(cmsGetColorSpace);
  OFFSTAGE_IMPORT(cmsIsTag);
  OFFSTAGE_IMPORT(cmsReadTag);
  OFFSTAGE_IMPORT(cmsBuildTabulatedToneCurve16);
  OFFSTAGE_IMPORT(cmsEvalToneCurveFloat);
  OFFSTAGE_IMPORT(cmsFreeToneCurve);
  OFFSTAGE_IMPORT(cmsCreateTransform);
  OFFSTAGE_IMPORT(cmsDeleteTransform);
  OFFSTAGE_IMPORT(cmsDoTransform);
};

const LittleCms& lcms() {
  static const LittleCms functions;
  return functions;
}

constexpr int deep_levels = 65'536;

/// Null if Little CMS cannot make sense of it.
using IccProfile = std::unique_ptr<void, cmsBool (*)(cmsHPROFILE)>;

IccProfile opened_profile(ByteView bytes) {
  return {lcms().cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())),
          lcms().cmsCloseProfile};
}

IccProfile profile_of(const RgbSpace& space) {
  // Every 8-bit level has an entry of its own.
  constexpr int steps = 255 * 16;
  std::vector<std::uint16_t> lights(steps + 1);
  for (int i = 0; i <= steps; ++i) {
    lights[i] = static_cast<std::uint16_t>(std::lround((deep_levels - 1) * space.transfer.light_of(1.0 * i / steps)));
  }
  const std::unique_ptr<cmsToneCurve, void (*)(cmsToneCurve*)> curve(
      lcms().cmsBuildTabulatedToneCurve16(nullptr, steps + 1, lights.data()), lcms().cmsFreeToneCurve);
  if (!curve) throw machine_fault("cannot start Little CMS");
  const auto point = [](Vec2 xy) { return cmsCIExyY{xy.x, xy.y, 1}; };
  const cmsCIExyY white = point(space.primaries.white);
  const cmsCIExyYTRIPLE primaries{point(space.primaries.red), point(space.primaries.green),
                                  point(space.primaries.blue)};
  const std::array curves{curve.get(), curve.get(), curve.get()};
  return {lcms().cmsCreateRGBProfile(&white, &primaries, curves.data()), lcms().cmsCloseProfile};
}

bool is_for(const IccProfile& profile, cmsColorSpaceSignature space) {
  return profile && lcms().cmsGetColorSpace(profile.get()) == space;
}

/// Each of `samples` is read as `format`, and the first three bytes of its pixel become sRGB. False if the profile
/// lacks what that takes.
bool transform(const IccProfile& profile, const void* samples, cmsUInt32Number format, std::span<Rgba8> pixels) {
  // The tables that speed up a large picture take longer to make than a few pixels take without them, and they would
  // lose what 16 bits say of dark colours.
  constexpr std::size_t few_pixels = 1024;
  const bool is_direct = pixels.size() <= few_pixels || T_BYTES(format) == 2;
  const IccProfile srgb(lcms().cmsCreate_sRGBProfile(), lcms().cmsCloseProfile);
  if (!srgb) throw machine_fault("cannot start Little CMS");
  const std::unique_ptr<void, void (*)(cmsHTRANSFORM)> link(
      lcms().cmsCreateTransform(profile.get(), format, srgb.get(), TYPE_RGBA_8, INTENT_PERCEPTUAL,
                                is_direct ? cmsFLAGS_NOOPTIMIZE : 0),
      lcms().cmsDeleteTransform);
  if (link) lcms().cmsDoTransform(link.get(), samples, pixels.data(), static_cast<cmsUInt32Number>(pixels.size()));
  return link != nullptr;
}

enum class Conversion : std::uint8_t { needless, done, damaged, unfitting };

/// Every grey, and a lattice of colours.
std::vector<Rgba8> probing_colors(bool only_greys) {
  std::vector<Rgba8> colors(256);
  std::uint8_t level = 0;
  for (Rgba8& grey : colors) {
    grey = {level, level, level, 255};
    ++level;
  }
  if (only_greys) return colors;
  constexpr std::array<std::uint8_t, 5> levels{40, 90, 140, 200, 255};
  for (const std::uint8_t red : levels) {
    for (const std::uint8_t green : levels) {
      for (const std::uint8_t blue : levels) colors.push_back({red, green, blue, 255});
    }
  }
  return colors;
}

bool is_near(Rgba8 a, Rgba8 b) {
  return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)}) <= 1;
}

/// Most RGB profiles are three curves and a matrix, and tables of those are exact and many times faster than Little
/// CMS is without its own. False for any other.
bool convert_by_matrix(const IccProfile& profile, const DeepPixels& deep, std::span<Rgba8> pixels) {
  if (lcms().cmsIsTag(profile.get(), cmsSigAToB0Tag) != 0) return false;
  constexpr std::array curve_tags{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
  constexpr std::array primary_tags{cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag};
  std::array<std::vector<float>, 3> lights;
  std::array<Xyz, 3> primaries{};
  for (std::size_t c = 0; c < 3; ++c) {
    const auto* curve = static_cast<const cmsToneCurve*>(lcms().cmsReadTag(profile.get(), curve_tags[c]));
    const auto* primary = static_cast<const cmsCIEXYZ*>(lcms().cmsReadTag(profile.get(), primary_tags[c]));
    if (curve == nullptr || primary == nullptr) return false;
    primaries[c] = {static_cast<float>(primary->X), static_cast<float>(primary->Y), static_cast<float>(primary->Z)};
    lights[c].resize(deep_levels);
    for (int i = 0; i < deep_levels; ++i) {
      lights[c][i] = lcms().cmsEvalToneCurveFloat(curve, static_cast<float>(i) / (deep_levels - 1));
    }
  }
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    Xyz sum{};
    for (std::size_t c = 0; c < 3; ++c) {
      for (std::size_t axis = 0; axis < 3; ++axis) sum[axis] += lights[c][deep[i][c]] * primaries[c][axis];
    }
    const Rgba8 color = srgb_of_xyz(sum);
    pixels[i] = {color.red, color.green, color.blue, pixels[i].alpha};
  }
  return true;
}

void convert_deep_greys(const IccProfile& profile, const DeepPixels& deep, std::span<Rgba8> pixels) {
  std::vector<std::uint16_t> levels(deep_levels);
  std::iota(levels.begin(), levels.end(), 0);
  std::vector<Rgba8> table(deep_levels);
  transform(profile, levels.data(), TYPE_GRAY_16, table);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    pixels[i].red = pixels[i].green = pixels[i].blue = table[deep[i][0]].green;
  }
}

Conversion convert(const IccProfile& profile, std::span<Rgba8> pixels, const std::function<DeepPixels()>& whole) {
  if (!profile) return Conversion::damaged;
  const bool is_grey = is_for(profile, cmsSigGrayData);
  const auto has_color = [](Rgba8 pixel) { return pixel.red != pixel.green || pixel.red != pixel.blue; };
  if (is_grey ? std::ranges::any_of(pixels, has_color) : !is_for(profile, cmsSigRgbData)) return Conversion::unfitting;

  // sRGB's profile comes in many forms under many names, so it is known by what it does.
  const std::vector<Rgba8> probes = probing_colors(is_grey);
  std::vector<Rgba8> table = probes;
  if (!transform(profile, probes.data(), is_grey ? TYPE_GRAY_8 | EXTRA_SH(3) : TYPE_RGBA_8, table)) {
    return Conversion::damaged;
  }
  if (std::ranges::equal(probes, table, is_near)) return Conversion::needless;

  if (whole && is_grey) {
    convert_deep_greys(profile, whole(), pixels);
  } else if (whole) {
    const DeepPixels deep = whole();
    if (!convert_by_matrix(profile, deep, pixels)) transform(profile, deep.data(), TYPE_RGBA_16, pixels);
  } else if (is_grey) {
    for (Rgba8& pixel : pixels) pixel.red = pixel.green = pixel.blue = table[pixel.red].green;
  } else {
    transform(profile, pixels.data(), TYPE_RGBA_8, pixels);
  }
  return Conversion::done;
}

Conversion convert_inks(const IccProfile& profile, std::span<Rgba8> pixels) {
  if (profile && !is_for(profile, cmsSigCmykData)) return Conversion::unfitting;
  return profile && transform(profile, pixels.data(), TYPE_CMYK_8_REV, pixels) ? Conversion::done : Conversion::damaged;
}

std::string profile_warning(Conversion failure) {
  return unusable_colors(failure == Conversion::damaged ? "its ICC profile is damaged"
                                                        : "its ICC profile is for another kind of pixel");
}

}  // namespace

bool convert_to_srgb(std::span<Rgba8> pixels, const ColorTags& tags, Warnings& warnings,
                     const std::function<DeepPixels()>& whole) {
  using enum Conversion;
  if (!tags.profile.empty()) {
    const Conversion result = convert(opened_profile(tags.profile), pixels, whole);
    if (result == done || result == needless) return result == done;
    warnings.push_back(profile_warning(result));
  }
  if (!tags.space) return false;
  const Conversion result = convert(profile_of(*tags.space), pixels, whole);
  if (result == damaged) warnings.push_back(unusable_colors("its primaries make no colour space"));
  if (const Transfer::Curve curve = tags.space->transfer.curve;
      curve == Transfer::Curve::pq || curve == Transfer::Curve::hlg) {
    warnings.emplace_back("it is an HDR picture, and what is brighter than white is clipped");
  }
  return result == done;
}

void convert_inks_to_srgb(std::span<Rgba8> pixels, ByteView profile, Warnings& warnings) {
  const Conversion result = profile.empty() ? Conversion::needless : convert_inks(opened_profile(profile), pixels);
  if (!profile.empty() && result != Conversion::done) warnings.push_back(profile_warning(result));
  // Without a profile, a colour is what its ink lets through times what black does: the arithmetic of premultiplying.
  if (result != Conversion::done) premultiply(pixels);
  for (Rgba8& pixel : pixels) pixel.alpha = 255;
}

}  // namespace offstage::image
