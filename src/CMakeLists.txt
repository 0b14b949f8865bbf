# Each folder uses only those before it.
foreach(part base geometry image raster text spec data assets animation draw scene nodes passes gl render jobs golden api cli
             manual)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
