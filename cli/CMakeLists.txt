find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(abut_program
  arguments.cpp
  assembly.cpp
  clash.cpp
  collide.cpp
  distance.cpp
  info.cpp
  json_reports.cpp
  main.cpp
  models.cpp
  output.cpp
  query.cpp)
abut_configure(abut_program)
set_target_properties(abut_program PROPERTIES OUTPUT_NAME abut)
target_link_libraries(abut_program
  PRIVATE abut::io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# These two are mostly other people's templates, and none of the program's time is spent in them.
set_source_files_properties(arguments.cpp json_reports.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>
  COMPILE_DEFINITIONS ABUT_VERSION="${PROJECT_VERSION}")
