offstage_part(golden USES jobs)
offstage_embed(offstage_golden HEADER golden/page_files.hpp NAMESPACE offstage::golden::page
  FILES page/report.html page/report.css page/accept.js page/address.js page/camera.js page/details.js page/entries.js
    page/filter.js page/gestures.js page/list.js page/marks.js page/outlines.js page/pane.js page/pictures.js
    page/report.js page/stage.js)
