offstage_part(passes USES scene)
