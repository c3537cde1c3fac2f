abut_library(io
  byte_source.cpp
  encoding.cpp
  line_reader.cpp
  place.cpp
  utf8.cpp)
target_link_libraries(abut_io PUBLIC abut::abut PRIVATE fmt::fmt)
