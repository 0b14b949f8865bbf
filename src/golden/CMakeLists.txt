offstage_part(golden USES jobs)
offstage_embed(offstage_golden HEADER golden/page_files.hpp NAMESPACE offstage::golden::page
  FILES page/report.html page/report.css page/entries.js page/list.js page/stage.js page/report.js)
