abut_library(abut
  clash/clash.cpp
  clash/cut.cpp
  clash/depth.cpp
  convex/triangle_gap.cpp
  convex/triangle_meeting.cpp
  convex/triangle_ray.cpp
  math/dyadic.cpp
  math/pair_frame.cpp
  math/parallel.cpp
  math/pose.cpp
  math/predicates.cpp
  math/require.cpp
  query/batch.cpp
  query/collide.cpp
  query/distance.cpp
  query/intersection.cpp
  query/mesh_pair.cpp
  query/pair_sort.cpp
  query/ray_cast.cpp
  query/warm_start.cpp
  shape/interior.cpp
  shape/islands.cpp
  shape/mesh.cpp
  shape/shape.cpp
  shape/shells.cpp
  shape/topology.cpp
  shape/weld.cpp
  tree/box_fit.cpp
  tree/box_tree.cpp
  tree/cluster.cpp)

# Each of these includes itself once for every instruction set.
set(kernels simd/gap_rows.cpp simd/near_walk.cpp simd/overlap_walk.cpp simd/ray_walk.cpp)
target_sources(abut_abut PRIVATE ${kernels})
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set_target_properties(abut_abut PROPERTIES OUTPUT_NAME abut)
target_link_libraries(abut_abut PRIVATE fmt::fmt hwy::hwy TBB::tbb)
# Wide vectors pass only between functions of one file, so their calling convention is no concern.
target_compile_options(abut_abut PRIVATE -Wno-psabi)
