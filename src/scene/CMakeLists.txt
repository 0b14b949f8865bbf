# Only its headers. ICU's structs and symbols differ between versions, so only that version's library will do.
pkg_check_modules(ICU REQUIRED icu-i18n>=69)
string(REGEX MATCH "^[0-9]+" icu_abi ${ICU_VERSION})
set(OFFSTAGE_ICU_ABI ${icu_abi} CACHE INTERNAL "The number in ICU's sonames")

offstage_part(scene USES base geometry spec data assets animation draw)
target_include_directories(offstage_scene SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})
# Its headers define a macro for each of its functions.
set_property(SOURCE template/formats.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
