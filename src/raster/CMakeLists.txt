offstage_part(raster SOURCES coverage.cpp dash.cpp polygons.cpp row.cpp scan.cpp stroke.cpp track.cpp USES base geometry)
