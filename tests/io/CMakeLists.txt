find_package(ZLIB REQUIRED)

abut_test(io_test
  SOURCES mesh_formats_test.cpp polygon_test.cpp samples.cpp scene_formats_test.cpp
          bad_input_test.cpp
  LIBRARIES abut::io ZLIB::ZLIB)
