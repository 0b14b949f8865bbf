find_package(pugixml REQUIRED)
# Only its header: it is opened on first use.
find_path(ZSTD_HEADERS zstd_errors.h REQUIRED)

offstage_part(assets USES base image text spec
  LINKS pugixml::pugixml)
target_include_directories(offstage_assets SYSTEM PRIVATE ${ZSTD_HEADERS})
