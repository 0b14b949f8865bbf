# Only their headers: these are opened on first use.
pkg_check_modules(TEXT REQUIRED harfbuzz>=4.0 fribidi>=1.0 pango fontconfig libbrotlidec libwoff2dec)
# As Debian, Fedora, Alpine and Gentoo, Arch, and openSUSE keep it.
find_path(DEJAVU_FOLDER DejaVuSans-BoldOblique.ttf PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF truetype REQUIRED)

pkg_check_modules(FONT_READERS REQUIRED IMPORTED_TARGET libdeflate pugixml)

offstage_part(text USES base geometry image LINKS PkgConfig::FONT_READERS)
target_include_directories(offstage_text SYSTEM PRIVATE ${TEXT_INCLUDE_DIRS})
offstage_embed(offstage_text HEADER text/dejavu.hpp NAMESPACE offstage::text::dejavu
  FILES ${DEJAVU_FOLDER}/DejaVuSans.ttf ${DEJAVU_FOLDER}/DejaVuSans-Bold.ttf
        ${DEJAVU_FOLDER}/DejaVuSans-Oblique.ttf ${DEJAVU_FOLDER}/DejaVuSans-BoldOblique.ttf)
