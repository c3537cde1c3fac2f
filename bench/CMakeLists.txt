set(ABUT_PEERS "" CACHE PATH "A conda prefix that holds Coal")

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)
add_custom_target(benchmarks)

# Benchmarks are built only on request, as the peers' headers are slow to compile.
function(abut_bench_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  add_dependencies(benchmarks ${name})
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_include_directories(${name} PRIVATE . "${PROJECT_SOURCE_DIR}/include")
endfunction()

abut_bench_program(abut_bench
  harness/report.cpp
  main.cpp
  soup/cost_equation.cpp
  soup/features.cpp
  soup/large_files.cpp
  soup/race.cpp
  soup/referee.cpp
  soup/workloads.cpp
  ../tests/support/oracle.cpp)
target_include_directories(abut_bench PRIVATE ../src ../tests)
target_link_libraries(abut_bench PRIVATE
  fmt::fmt nlohmann_json::nlohmann_json "${GMPXX_LIBRARY}" "${GMP_LIBRARY}")
abut_bench_program(soup_abut peers/soup_abut.cpp)
abut_bench_program(soup_load peers/soup_load.cpp)
foreach(program abut_bench soup_abut soup_load)
  abut_configure(${program})
  target_link_libraries(${program} PRIVATE abut::io)
endforeach()

# Debian's FCL library keeps its assertions and is tuned for no CPU. A copy of its headers without
# their `extern template` lines has the compiler build the same code here, at its best.
find_path(FCL_HEADERS fcl/fcl.h REQUIRED)
find_library(FCL_LIBRARY fcl REQUIRED)
set(fcl_copy "${CMAKE_CURRENT_BINARY_DIR}/include")
if(NOT EXISTS "${fcl_copy}/complete")
  file(GLOB_RECURSE headers RELATIVE "${FCL_HEADERS}" "${FCL_HEADERS}/fcl/*-inl.h")
  foreach(header IN LISTS headers)
    file(READ "${FCL_HEADERS}/${header}" text)
    string(REGEX REPLACE "extern template[^;]*;" "" text "${text}")
    file(WRITE "${fcl_copy}/${header}" "${text}")
  endforeach()
  file(TOUCH "${fcl_copy}/complete")
endif()
abut_bench_program(soup_fcl peers/soup_fcl.cpp)
target_include_directories(soup_fcl SYSTEM PRIVATE "${fcl_copy}")
target_compile_options(soup_fcl PRIVATE -O3 -march=native -DNDEBUG)
target_link_libraries(soup_fcl PRIVATE Eigen3::Eigen "${FCL_LIBRARY}")

# Coal needs its prefix's C++ runtime, which is newer than Debian's.
if(EXISTS "${ABUT_PEERS}/include/coal/collision.h")
  abut_bench_program(soup_coal peers/soup_coal.cpp)
  target_include_directories(soup_coal SYSTEM PRIVATE "${ABUT_PEERS}/include")
  target_link_directories(soup_coal PRIVATE "${ABUT_PEERS}/lib")
  target_link_libraries(soup_coal PRIVATE Eigen3::Eigen coal)
endif()
