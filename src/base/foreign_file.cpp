#include "base/foreign_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/spelling.hpp"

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

/// For files that start with an ISO `ftyp` box, which lists the brands that they conform to.
bool has_brand(std::string_view head, std::string_view brand) {
  constexpr std::size_t usual_box_bytes = 40;
  return head.size() > 8 && head.substr(4, 4) == "ftyp" && contains(head.substr(8, usual_box_bytes - 8), brand);
}

std::string_view as_plain_text(std::string_view head) {
  return trimmed(head.starts_with("\xEF\xBB\xBF") ? head.substr(3) : head);
}

/// The name of the first element, past the declaration, comments and document type. Empty if the text is not XML.
std::string_view root_element(std::string_view head) {
  std::string_view text = as_plain_text(head);
  if (!text.starts_with('<')) return {};
  while (text.starts_with("<?") || text.starts_with("<!")) {
    const std::size_t next = text.find('<', text.starts_with("<!--") ? text.find("-->") : 1);
    if (next == std::string_view::npos) return {};
    text.remove_prefix(next);
  }
  return text.substr(1, text.find_first_of(" \t\r\n/>") - 1);
}

/// A page's file name, and then lines of `key: value`.
bool is_libgdx_atlas(std::string_view head) {
  const std::string_view text = as_plain_text(head);
  const std::string_view rest = trimmed(text.substr(std::min(text.find('\n'), text.size())));
  return contains(text.substr(0, text.size() - rest.size()), ".") &&
         (rest.starts_with("size:") || rest.starts_with("format:")) && contains(rest, "filter:");
}

// Where two match, the first counts: an AVIF has HEIF's brand too.
constexpr std::array foreign_formats{
    ForeignFormat{{Role::stand_in, "a Git LFS pointer"},
                  "",
                  [](std::string_view head) { return head.starts_with("version https://git-lfs"); }},
    ForeignFormat{{Role::picture, "an AVIF picture"},
                  ".avif .avifs ",
                  [](std::string_view head) { return has_brand(head, "avif") || has_brand(head, "avis"); }},
    ForeignFormat{{Role::picture, "a HEIC picture"},
                  ".heic .heif .hif ",
                  [](std::string_view head) { return has_brand(head, "hei") || has_brand(head, "mif1"); }},
    ForeignFormat{
        {Role::picture, "a JPEG XL picture"},
        ".jxl ",
        [](std::string_view head) { return head.starts_with("\xFF\x0A") || head.starts_with("\0\0\0\x0CJXL "sv); }},
    ForeignFormat{{Role::picture, "a JPEG 2000 picture"},
                  ".jp2 .j2k .jpf .jpx ",
                  [](std::string_view head) { return head.starts_with("\0\0\0\x0CjP  "sv); }},
    ForeignFormat{{Role::picture, "an SVG picture"},
                  ".svg .svgz ",
                  [](std::string_view head) { return root_element(head) == "svg" || root_element(head) == "svg:svg"; }},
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
    ForeignFormat{{Role::picture, "an ICO icon"}, ".ico .cur "},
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
    ForeignFormat{{Role::atlas, "a Starling XML atlas"},
                  "",
                  [](std::string_view head) { return root_element(head) == "TextureAtlas"; }},
    ForeignFormat{{Role::atlas, "a libGDX or Spine atlas"}, ".atlas ", is_libgdx_atlas},
    ForeignFormat{{Role::map, "a Tiled map"},
                  ".tmx .tmj ",
                  [](std::string_view head) { return root_element(head) == "map" && contains(head, "tilewidth"); }},
    ForeignFormat{
        {Role::map, "a Tiled tileset"}, ".tsj ", [](std::string_view head) { return root_element(head) == "tileset"; }},
    ForeignFormat{{Role::map, "an LDtk map"}, ".ldtk .ldtkl "},
};

}  // namespace

std::string ForeignKind::complaint() const {
  switch (role) {
    case Role::stand_in: return fmt::format(R"(this is {}, not the file itself; "git lfs pull" fills it in)", name);
    case Role::picture: return fmt::format("this is {}, which offstage cannot read; convert it to PNG or JPEG", name);
    case Role::atlas: return fmt::format("this is {}, which offstage cannot read; export it as JSON or a plist", name);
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
