# Checks on the project itself: its layers, its scripts and its README.
add_test(NAME Project.includes_respect_the_layers
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake")
add_test(NAME Project.scripts_set_up_any_clone
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts_test.sh")

add_custom_command(OUTPUT readme_example.cpp
  COMMAND "${CMAKE_COMMAND}" "-DPAGE=${PROJECT_SOURCE_DIR}/README.md" -DOUT=readme_example.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/extract_example.cmake"
  DEPENDS "${PROJECT_SOURCE_DIR}/README.md" extract_example.cmake VERBATIM)
add_executable(readme_example "${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp")
abut_configure(readme_example)
target_link_libraries(readme_example PRIVATE abut::abut $<TARGET_NAME_IF_EXISTS:abut::io>)
add_test(NAME Project.readme_example_prints_what_it_says
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:readme_example>" -DSOURCE=readme_example.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/run_example.cmake")
if(ABUT_EXAMPLES)
  add_test(NAME Project.shaft_example_prints_what_it_says
    COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:abut_shaft_in_block>"
            "-DSOURCE=${PROJECT_SOURCE_DIR}/examples/shaft_in_block.cpp"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/run_example.cmake")
endif()
