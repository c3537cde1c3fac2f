find_package(CLI11 REQUIRED)

add_executable(abut_program
  arguments.cpp
  assembly.cpp
  baseline.cpp
  clash.cpp
  collide.cpp
  csv_report.cpp
  csv_text.cpp
  csv_trajectory.cpp
  demo.cpp
  distance.cpp
  glb_trajectory.cpp
  glb_writer.cpp
  info.cpp
  inputs.cpp
  json_reports.cpp
  main.cpp
  models.cpp
  output.cpp
  output_file.cpp
  pair_rules.cpp
  progress.cpp
  query.cpp
  robot.cpp
  robot_report.cpp
  run.cpp
  simulate.cpp
  state_reports.cpp
  table_report.cpp
  tracks.cpp)
abut_configure(abut_program)
set_target_properties(abut_program PROPERTIES OUTPUT_NAME abut UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(abut_program
  PRIVATE abut::io CLI11::CLI11 fmt::fmt)
# This is mostly other people's templates, and none of the program's time is spent in it.
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>
  COMPILE_DEFINITIONS ABUT_VERSION="${PROJECT_VERSION}")
