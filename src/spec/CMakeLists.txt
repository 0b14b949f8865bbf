find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)

offstage_part(spec USES base geometry
  LINKS nlohmann_json::nlohmann_json pugixml::pugixml)
