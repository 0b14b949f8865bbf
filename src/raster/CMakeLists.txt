offstage_part(raster USES base geometry)
