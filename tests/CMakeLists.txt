find_package(GTest REQUIRED)
include(GoogleTest)

# A GoogleTest program. It may include private headers, and those of tests/support.
function(abut_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  abut_configure(${name})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name} PRIVATE abut::abut GTest::gtest_main ${arg_LIBRARIES})
  # Optimising assertions doubles the time to compile them and gains nothing.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS unit)
endfunction()
include(core.cmake)

if(ABUT_IO)
  add_subdirectory(io)
endif()
