# Only its header: it is opened on first use.
find_path(YAML_HEADERS yaml.h REQUIRED)

offstage_part(data USES base spec)
target_include_directories(offstage_data SYSTEM PRIVATE ${YAML_HEADERS})
