offstage_part(geometry USES base)
