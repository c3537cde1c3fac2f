abut_library(io
  byte_source.cpp
  encoding.cpp
  face_list.cpp
  format.cpp
  json_document.cpp
  json_field.cpp
  json_query.cpp
  json_shape.cpp
  line_reader.cpp
  load_mesh.cpp
  mesh_cache.cpp
  model.cpp
  obj.cpp
  obj_parts.cpp
  off.cpp
  place.cpp
  ply.cpp
  ply_header.cpp
  polygon.cpp
  query_file.cpp
  spelling.cpp
  stl.cpp
  utf8.cpp
  weld.cpp
  words.cpp)
target_link_libraries(abut_io PUBLIC abut::abut PRIVATE fmt::fmt)

# It is all headers, so callers of the installed library need not have it.
find_package(nlohmann_json REQUIRED)
target_link_libraries(abut_io PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
