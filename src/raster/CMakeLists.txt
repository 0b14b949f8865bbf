offstage_part(raster SOURCES coverage.cpp dash.cpp flat_letter.cpp letter_scanner.cpp polygons.cpp row.cpp scan.cpp stroke.cpp track.cpp USES base geometry)
