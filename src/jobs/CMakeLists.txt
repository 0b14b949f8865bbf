offstage_part(jobs USES image data scene nodes passes render)
set_property(SOURCE machine.cpp PROPERTY COMPILE_DEFINITIONS OFFSTAGE_AVIF_ABI="${OFFSTAGE_AVIF_ABI}"
  OFFSTAGE_ICU_ABI="${OFFSTAGE_ICU_ABI}")
offstage_embed(offstage_jobs HEADER jobs/index_files.hpp NAMESPACE offstage::jobs::page
  FILES index/index.html index/index.css index/index.js)
