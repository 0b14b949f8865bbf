offstage_part(jobs USES image data scene nodes passes render)
