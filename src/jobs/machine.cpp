#include "jobs/machine.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.hpp"
#include "base/system/installed_builds.hpp"
#include "base/system/shared_library.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "offstage/version.hpp"

namespace offstage::jobs {
namespace {

/// The first word that starts with a digit, as in "LIBTIFF, Version 4.5.0".
std::string number_in(std::string_view banner) {
  banner.remove_prefix(std::min(banner.find_first_of("0123456789"), banner.size()));
  return std::string(banner.substr(0, banner.find_first_of(" \n")));
}

struct KnownLibrary {
  const char* name;
  const char* soname;
  std::string (*version)(const SharedLibrary&);
};

using Text = const char*();

/// In the order of SystemLibrary.
constexpr std::array known_libraries{
    KnownLibrary{"HarfBuzz", "libharfbuzz.so.0",
                 [](const SharedLibrary& own) { return number_in(own.function<Text>("hb_version_string")()); }},
    KnownLibrary{"Pango", "libpango-1.0.so.0",
                 [](const SharedLibrary& own) { return number_in(own.function<Text>("pango_version_string")()); }},
    KnownLibrary{
        "FriBidi", "libfribidi.so.0",
        [](const SharedLibrary& own) { return number_in(*own.function<const char*>("fribidi_version_info")); }},
    KnownLibrary{"libjpeg-turbo", "libjpeg.so.62", [](const SharedLibrary&) { return image::jpeg_library_version(); }},
    KnownLibrary{"libwebp", "libwebp.so.7",
                 [](const SharedLibrary& own) {
                   const unsigned bytes = own.function<unsigned()>("WebPGetDecoderVersion")();
                   return fmt::format("{}.{}.{}", bytes >> 16U, (bytes >> 8U) & 0xFFU, bytes & 0xFFU);
                 }},
    KnownLibrary{"libtiff", "libtiff.so.6",
                 [](const SharedLibrary& own) { return number_in(own.function<Text>("TIFFGetVersion")()); }},
    KnownLibrary{"Little CMS", "liblcms2.so.2",
                 [](const SharedLibrary& own) {
                   const int digits = own.function<int()>("cmsGetEncodedCMMversion")();
                   return fmt::format("{}.{}", digits / 1000, digits % 1000 / 10);
                 }},
    KnownLibrary{"librsvg", "librsvg-2.so.2",
                 [](const SharedLibrary& own) {
                   const auto part = [&](const char* name) { return *own.function<const unsigned>(name); };
                   return fmt::format("{}.{}.{}", part("rsvg_major_version"), part("rsvg_minor_version"),
                                      part("rsvg_micro_version"));
                 }},
    KnownLibrary{"libheif", "libheif.so.1",
                 [](const SharedLibrary& own) { return number_in(own.function<Text>("heif_get_version")()); }},
    KnownLibrary{"libavif", "libavif.so." OFFSTAGE_AVIF_ABI,
                 [](const SharedLibrary& own) { return number_in(own.function<Text>("avifVersion")()); }},
    KnownLibrary{"ICU", "libicuuc.so." OFFSTAGE_ICU_ABI,
                 [](const SharedLibrary& own) {
                   std::array<std::uint8_t, 4> parts{};
                   own.function<void(std::uint8_t*)>("u_getVersion_" OFFSTAGE_ICU_ABI)(parts.data());
                   return fmt::format("{}.{}", parts[0], parts[1]);
                 }},
};

Digest installed_driver(const gl::Choice& choice) {
  constexpr std::array drivers{"libEGL_mesa.so.0", "libEGL_nvidia.so.0", "libOSMesa.so.8"};
  const char* const chosen = std::getenv("GALLIUM_DRIVER");  // NOLINT(concurrency-mt-unsafe): no thread sets it.
  Hasher driver;
  driver.add(choice.backend).add(choice.device.kind).add(choice.device.number).add(installed_builds(drivers));
  return driver.add(std::string_view(chosen != nullptr ? chosen : "")).digest();
}

}  // namespace

std::map<std::string, std::string> versions_of(const SystemLibraries& libraries) {
  std::map<std::string, std::string> versions;
  for (const SystemLibrary library : libraries) {
    const KnownLibrary& known = known_libraries.at(static_cast<std::size_t>(library));
    try {
      versions.emplace(known.name, known.version(SharedLibrary(known.soname, known.name)));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): then the picture did without it.
    }
  }
  return versions;
}

MachineDigest::MachineDigest(const render::Choice& choice) {
  std::array<const char*, known_libraries.size()> sonames{};
  std::ranges::transform(known_libraries, sonames.begin(), &KnownLibrary::soname);
  const Digest on_cpu = Hasher().add(version).add(installed_builds(sonames)).digest();
  with_shaders_ = Hasher().add(on_cpu).add(choice.uses_gl).add(installed_driver(choice.gl)).digest();
  without_shaders_ = choice.uses_gl ? with_shaders_ : on_cpu;
}

}  // namespace offstage::jobs
