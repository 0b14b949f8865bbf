offstage_part(animation USES base geometry spec)
