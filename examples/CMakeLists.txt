add_executable(abut_make_assembly make_assembly.cpp)
abut_configure(abut_make_assembly)
target_link_libraries(abut_make_assembly PRIVATE abut::abut)
set_target_properties(abut_make_assembly PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(folder "${CMAKE_CURRENT_BINARY_DIR}/assembly")
set(parts base bearing_left bearing_right pulley set_screw shaft)
list(TRANSFORM parts REPLACE ".+" "${folder}/\\0.stl")
add_custom_command(OUTPUT ${parts}
  COMMAND abut_make_assembly "${folder}"
  DEPENDS abut_make_assembly
  COMMENT "Writing the example assembly" VERBATIM)
add_custom_target(abut_example_assembly ALL DEPENDS ${parts})

add_executable(abut_shaft_in_block shaft_in_block.cpp)
abut_configure(abut_shaft_in_block)
target_link_libraries(abut_shaft_in_block PRIVATE abut::abut)

if(ABUT_IO AND TARGET abut_ompl)
  add_executable(abut_plan_into_shelf plan_into_shelf.cpp)
  abut_configure(abut_plan_into_shelf)
  target_link_libraries(abut_plan_into_shelf PRIVATE abut::io abut_ompl)
endif()
