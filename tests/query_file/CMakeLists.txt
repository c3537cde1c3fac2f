find_package(nlohmann_json REQUIRED)

abut_test(query_file_tests
  SOURCES answers_test.cpp curved_test.cpp errors_test.cpp motion_test.cpp
  LIBRARIES abut::io io_samples fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(query_file_tests PRIVATE ABUT_CASES="${PROJECT_SOURCE_DIR}/tests/cases")
