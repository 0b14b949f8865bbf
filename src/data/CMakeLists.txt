offstage_part(data
  SOURCES convert.cpp datum.cpp delimited.cpp encoding.cpp json_rows.cpp records.cpp sources.cpp table.cpp variables.cpp
  USES base spec)
