find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)

offstage_part(spec
  SOURCES codec.cpp document.cpp json_reader.cpp json_writer.cpp plist.cpp plist_binary.cpp
    reader.cpp schema.cpp table.cpp value.cpp
  USES base geometry
  LINKS nlohmann_json::nlohmann_json pugixml::pugixml)
