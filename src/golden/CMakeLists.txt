offstage_part(golden
  SOURCES failure_folder.cpp html_report.cpp json_report.cpp junit_report.cpp markdown_report.cpp phrases.cpp terminal_report.cpp
          folders.cpp picture_pair.cpp
          accept_command.cpp examiner.cpp explain.cpp node_match.cpp orphans.cpp record.cpp recorder.cpp suite.cpp
          test_run.cpp
  USES jobs)
offstage_embed(offstage_golden HEADER golden/page_files.hpp NAMESPACE offstage::golden::page
  FILES page/report.html page/report.css page/entries.js page/list.js page/stage.js page/report.js)
