# Outside projects that use abut. Their sources are named here too, so that clang-tidy has flags
# for them.
find_package(Eigen3 REQUIRED NO_MODULE)
add_library(package_callers OBJECT EXCLUDE_FROM_ALL core_caller.cpp io_caller.cpp)
abut_configure(package_callers)
set_target_properties(package_callers PROPERTIES UNITY_BUILD OFF)
target_link_libraries(package_callers PRIVATE abut::abut Eigen3::Eigen)

set(ways embedded)
if(ABUT_INSTALL AND ABUT_PROGRAM)
  list(APPEND ways installed)
endif()
foreach(way IN LISTS ways)
  add_test(NAME Package.${way} COMMAND "${CMAKE_COMMAND}"
    "-DWAY=${way}" "-DCAD=${ABUT_CAD}"
    "-DABUT_SOURCE=${PROJECT_SOURCE_DIR}" "-DABUT_BUILD=${PROJECT_BINARY_DIR}"
    "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${way} caller" "-DGENERATOR=${CMAKE_GENERATOR}"
    "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DPREFIXES=${CMAKE_PREFIX_PATH}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/check.cmake")
  # They are the longest tests, so they start first.
  set_tests_properties(Package.${way} PROPERTIES LABELS package COST 100)
endforeach()
