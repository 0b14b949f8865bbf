offstage_part(golden
  SOURCES failure_folder.cpp json_report.cpp junit_report.cpp markdown_report.cpp phrases.cpp terminal_report.cpp
  USES jobs)
