offstage_part(draw USES base geometry image)
