#include "base/io/foreign_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/xml_root.hpp"

namespace offstage {
namespace {

using namespace std::string_view_literals;
using Role = ForeignKind::Role;

struct ForeignFormat {
  ForeignKind kind;
  std::string_view endings;  ///< Each is followed by a space.
  bool (*matches)(std::string_view head) = nullptr;
};

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view as_plain_text(std::string_view head) {
  return trimmed(head.starts_with("\xEF\xBB\xBF") ? head.substr(3) : head);
}

bool is_defold_atlas(std::string_view head) {
  return as_plain_text(head).starts_with("images {") || as_plain_text(head).starts_with("animations {");
}

bool is_generic_xml_atlas(std::string_view head) {
  return xml_root_name(as_bytes(head)) == "TextureAtlas" && contains(head, "<sprite ");
}

constexpr std::array foreign_formats{
    ForeignFormat{{Role::stand_in, "a Git LFS pointer"},
                  "",
                  [](std::string_view head) { return head.starts_with("version https://git-lfs"); }},
    ForeignFormat{
        {Role::picture, "a JPEG XL picture"},
        ".jxl ",
        [](std::string_view head) { return head.starts_with("\xFF\x0A") || head.starts_with("\0\0\0\x0CJXL "sv); }},
    ForeignFormat{{Role::picture, "a JPEG 2000 picture"},
                  ".jp2 .j2k .jpf .jpx ",
                  [](std::string_view head) { return head.starts_with("\0\0\0\x0CjP  "sv); }},
    ForeignFormat{{Role::picture, "a Photoshop picture"},
                  ".psd .psb ",
                  [](std::string_view head) { return head.starts_with("8BPS"); }},
    ForeignFormat{
        {Role::picture, "a GIMP picture"}, ".xcf ", [](std::string_view head) { return head.starts_with("gimp xcf"); }},
    ForeignFormat{
        {Role::picture, "a DDS texture"}, ".dds ", [](std::string_view head) { return head.starts_with("DDS |"); }},
    ForeignFormat{{Role::picture, "a KTX texture"},
                  ".ktx .ktx2 ",
                  [](std::string_view head) { return head.starts_with("\xABKTX "); }},
    ForeignFormat{{Role::picture, "an OpenEXR picture"},
                  ".exr ",
                  [](std::string_view head) { return head.starts_with("v/1\x01"); }},
    ForeignFormat{
        {Role::picture, "a QOI picture"}, ".qoi ", [](std::string_view head) { return head.starts_with("qoif"); }},
    ForeignFormat{{Role::picture, "an Apple icon"}, ".icns "},
    ForeignFormat{{Role::picture, "an ASTC texture"}, ".astc "},
    ForeignFormat{{Role::picture, "a Basis Universal texture"}, ".basis "},
    ForeignFormat{{Role::picture, "a Radiance HDR picture"}, ".hdr "},
    ForeignFormat{{Role::picture, "a Netpbm picture"}, ".pbm .pgm .ppm .pnm .pam .pfm "},
    ForeignFormat{{Role::picture, "a PCX picture"}, ".pcx "},
    ForeignFormat{{Role::picture, "an X11 picture"}, ".xpm .xbm "},
    ForeignFormat{{Role::picture, "a JPEG XR picture"}, ".jxr .wdp "},
    ForeignFormat{{Role::picture, "an Aseprite picture"}, ".ase .aseprite "},
    ForeignFormat{{Role::picture, "a Krita or OpenRaster picture"}, ".kra .ora "},
    ForeignFormat{{Role::picture, "a vector drawing"}, ".eps .ai .emf .wmf "},
    ForeignFormat{{Role::picture, "a camera's raw picture"}, ".dng .cr2 .cr3 .nef .arw .orf .raf .rw2 .pef .srw "},
    ForeignFormat{{Role::atlas, "a generic XML atlas"}, "", is_generic_xml_atlas},
    ForeignFormat{{Role::atlas, "a Defold atlas"}, "", is_defold_atlas},
    ForeignFormat{{Role::map, "an LDtk map"}, ".ldtk .ldtkl "},
};

}  // namespace

std::string ForeignKind::complaint() const {
  switch (role) {
    case Role::stand_in: return fmt::format(R"(this is {}, not the file itself; "git lfs pull" fills it in)", name);
    case Role::picture: return fmt::format("this is {}, which offstage cannot read; convert it to PNG or JPEG", name);
    case Role::atlas: return fmt::format("this is {}, which offstage cannot read; export it as JSON or a plist", name);
    case Role::tileset: return fmt::format("this is {}; name a map that uses it", name);
    case Role::map: break;
  }
  return fmt::format("this is {}, which offstage cannot read", name);
}

std::optional<ForeignKind> foreign_kind_of(ByteView file) {
  const std::string_view head = as_text(file).substr(0, head_bytes);
  const auto* const format = std::ranges::find_if(
      foreign_formats, [&](const ForeignFormat& each) { return each.matches != nullptr && each.matches(head); });
  return format != foreign_formats.end() ? std::optional(format->kind) : std::nullopt;
}

std::optional<ForeignKind> foreign_kind_of(ByteView file, const std::filesystem::path& name) {
  if (const std::optional<ForeignKind> kind = foreign_kind_of(file); kind || !name.has_extension()) return kind;
  const std::string ending = ending_of(name) + ' ';
  const auto* const format =
      std::ranges::find_if(foreign_formats, [&](const ForeignFormat& each) { return contains(each.endings, ending); });
  return format != foreign_formats.end() ? std::optional(format->kind) : std::nullopt;
}

}  // namespace offstage
