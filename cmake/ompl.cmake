# abut_ompl, where OMPL is found, for the examples, tests and benchmarks. The library never needs it.
# OMPL's own package file also names ODE and parts of Boost, which the adapter does not use.
find_path(ABUT_OMPL_HEADERS ompl/config.h PATH_SUFFIXES ompl-1.7 ompl-1.6 ompl-1.5)
find_library(ABUT_OMPL_LIBRARY ompl)
find_package(Eigen3 QUIET NO_MODULE)
if(ABUT_OMPL_HEADERS AND ABUT_OMPL_LIBRARY AND Eigen3_FOUND)
  add_library(abut_ompl INTERFACE)
  target_include_directories(abut_ompl SYSTEM INTERFACE "${ABUT_OMPL_HEADERS}")
  target_link_libraries(abut_ompl INTERFACE "${ABUT_OMPL_LIBRARY}" Eigen3::Eigen)
endif()
