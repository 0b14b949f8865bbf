offstage_part(nodes USES scene)
