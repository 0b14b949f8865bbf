find_package(pugixml REQUIRED)

offstage_part(assets USES base image text spec
  LINKS pugixml::pugixml)
