#include "assets/pictures/svg_text.hpp"

#include <algorithm>
#include <array>

#include "assets/fonts/fonts.hpp"
#include "assets/pictures/picture.hpp"
#include "base/error.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "text/font/font_file.hpp"
#include "text/font/web_font.hpp"
#include "text/segments.hpp"
#include "text/typesetter.hpp"

namespace offstage::assets {
namespace {

/// Those that the built-in font is a fair answer to.
bool is_plain_family(std::string_view family) {
  constexpr std::array plain{"sans-serif", "sans", "system-ui", "ui-sans-serif", "inherit", "initial", "DejaVu Sans"};
  return std::ranges::any_of(plain, [&](const char* name) { return text::is_same_family(name, family); });
}

class SvgFontChooser {
 public:
  SvgFontChooser(Library& library, const image::SvgText& text) : library_(library), text_(text) {}

  SvgFonts choose() && {
    static const std::vector<image::SvgFont> built_in = built_in_files();
    chosen_.fonts = built_in;
    fonts_ = library_.typesetter()->built_in_fonts();
    for (const auto& [name, file] : text_.faces) add_face(name, *file);
    for (const std::vector<std::string>& families : text_.families) choose_among(families);
    check_characters();
    return std::move(chosen_);
  }

 private:
  static std::vector<image::SvgFont> built_in_files() {
    std::vector<image::SvgFont> files;
    for (const ByteView file : text::built_in_font_files())
      files.push_back({std::make_shared<const Bytes>(file.begin(), file.end()), Digest::of(file)});
    return files;
  }

  void add_face(const image::SvgFontName& name, ByteView file) {
    try {
      const auto plain = std::make_shared<const Bytes>(text::plain_font(file));
      chosen_.fonts.push_back({plain, Digest::of(file), name});
      std::ranges::copy(text::read_fonts(*plain, Digest::of(file)), std::back_inserter(fonts_));
    } catch (const Error& error) {
      throw Error(error.fault(), fmt::format("in its font {}: {}", in_quotes(name.family), error.what()));
    }
  }

  bool add_installed(const std::string& family) {
    const std::array looks{text::Look{400}, text::Look{700}, text::Look{400, true}, text::Look{700, true},
                           text::Look{300}, text::Look{500}, text::Look{600},       text::Look{900}};
    const auto members = load_installed_family(library_, *library_.typesetter()->installed_fonts(), family, looks);
    for (const auto& [font, file] : members) {
      fonts_.push_back(font);
      if (std::ranges::count(chosen_.installed, file.path, &File::path) > 0) continue;
      chosen_.installed.push_back(file);
      chosen_.fonts.push_back({load_bytes(library_, file.path, Owner::machine).content, file.digest});
    }
    return !members.empty();
  }

  void choose_among(const std::vector<std::string>& families) {
    bool is_answered = families.empty() || is_plain_family(families.front());
    for (const std::string& family : families) {
      const auto is_it = [&](const image::SvgText::Face& face) {
        return text::is_same_family(face.name.family, family);
      };
      const bool is_own = text::is_same_family(family, "DejaVu Sans") || std::ranges::any_of(text_.faces, is_it);
      if (is_own || (!is_plain_family(family) && add_installed(family))) is_answered = true;
    }
    if (is_answered) return;
    const std::string warning = fmt::format(
        "its text asks for the font {}, which is not there, and is drawn in DejaVu Sans; give the SVG an @font-face, "
        "or convert the text to paths",
        in_quotes(families.front()));
    if (std::ranges::count(chosen_.warnings, warning) == 0) chosen_.warnings.push_back(warning);
  }

  void check_characters() {
    std::vector<std::shared_ptr<const text::Face>> faces;
    for (const auto& font : fonts_) faces.push_back(font->face({}));
    for (std::string_view rest = text_.characters; !rest.empty();) {
      const char32_t character = take_code_point(rest);
      const auto has_it = [&](const auto& face) { return face->has(character); };
      const bool is_spacing = character <= ' ' || character == U'\u2028' || character == U'\u2029';
      if (is_spacing || text::is_invisible(character) || std::ranges::any_of(faces, has_it)) continue;
      const std::string message = fmt::format("no font has U+{:04X} for its text", std::uint32_t{character});
      if (!library_.options().allows_missing_glyphs)
        throw bad_input("{}; name one in `font-family` or @font-face, or convert the text to paths", message);
      return chosen_.warnings.push_back(message + "; a box is drawn");
    }
  }

  Library& library_;
  const image::SvgText& text_;
  SvgFonts chosen_;
  text::Fonts fonts_;
};

}  // namespace

SvgFonts choose_svg_fonts(Library& library, const image::SvgText& text) {
  return text.characters.empty() ? SvgFonts{} : SvgFontChooser(library, text).choose();
}

}  // namespace offstage::assets
