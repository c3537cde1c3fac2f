abut_library(abut
  math/pose.cpp
  math/require.cpp)
set_target_properties(abut_abut PROPERTIES OUTPUT_NAME abut)
target_link_libraries(abut_abut PRIVATE fmt::fmt hwy::hwy TBB::tbb)
