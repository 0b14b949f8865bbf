# Only its header: it is opened on first use.
find_path(QRCODEGEN_HEADERS qrcodegen/qrcodegen.h REQUIRED)

offstage_part(nodes USES scene)
target_include_directories(offstage_nodes SYSTEM PRIVATE ${QRCODEGEN_HEADERS})
