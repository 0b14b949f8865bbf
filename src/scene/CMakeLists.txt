offstage_part(scene USES base geometry spec data assets animation draw)
