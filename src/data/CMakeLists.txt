offstage_part(data USES base spec)
