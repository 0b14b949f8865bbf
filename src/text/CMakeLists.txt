# Only their headers: these are opened on first use.
pkg_check_modules(TEXT REQUIRED harfbuzz>=4.0 fribidi>=1.0 pango fontconfig)
find_path(DEJAVU_FOLDER DejaVuSans-BoldOblique.ttf PATHS /usr/share/fonts/truetype/dejavu REQUIRED)
find_file(DEJAVU_LICENCE copyright PATHS /usr/share/doc/fonts-dejavu-core NO_DEFAULT_PATH REQUIRED)
# The fonts' licence must travel with the program.
configure_file(${DEJAVU_LICENCE} ${PROJECT_BINARY_DIR}/DejaVu-licence.txt COPYONLY)

offstage_part(text USES base geometry image)
target_include_directories(offstage_text SYSTEM PRIVATE ${TEXT_INCLUDE_DIRS})
offstage_embed(offstage_text HEADER text/dejavu.hpp NAMESPACE offstage::text::dejavu
  FILES ${DEJAVU_FOLDER}/DejaVuSans.ttf ${DEJAVU_FOLDER}/DejaVuSans-Bold.ttf
        ${DEJAVU_FOLDER}/DejaVuSans-Oblique.ttf ${DEJAVU_FOLDER}/DejaVuSans-BoldOblique.ttf)
