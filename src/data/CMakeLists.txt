offstage_part(data
  SOURCES convert.cpp datum.cpp delimited.cpp encoding.cpp json_rows.cpp name_check.cpp records.cpp
          sources.cpp table.cpp total_row.cpp variables.cpp
  USES base spec)
