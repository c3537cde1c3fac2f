abut_library(abut
  clash/clash.cpp
  clash/classify.cpp
  clash/cut.cpp
  clash/depth.cpp
  clash/facets.cpp
  clash/flush.cpp
  clash/pair_check.cpp
  clash/patch.cpp
  clash/repeats.cpp
  clash/solid_depth.cpp
  convex/box_pair.cpp
  convex/convex_ray.cpp
  convex/ellipsoid_pair.cpp
  convex/epa.cpp
  convex/facet_hull.cpp
  convex/feature_gap.cpp
  convex/feature_graph.cpp
  convex/feature_walk.cpp
  convex/gjk.cpp
  convex/hull.cpp
  convex/lens.cpp
  convex/manifold.cpp
  convex/patch.cpp
  convex/polish.cpp
  convex/polygons.cpp
  convex/quickhull.cpp
  convex/separation.cpp
  convex/simplex.cpp
  convex/smooth_pair.cpp
  convex/stencil.cpp
  convex/triangle_gap.cpp
  convex/triangle_meeting.cpp
  convex/triangle_ray.cpp
  convex/way_out.cpp
  impact/advance.cpp
  impact/deforming.cpp
  impact/findings.cpp
  impact/impact.cpp
  impact/intervals.cpp
  impact/keyframes.cpp
  impact/leaf_sweep.cpp
  impact/mover.cpp
  impact/slices.cpp
  impact/triangle_impacts.cpp
  math/dyadic.cpp
  math/orientation.cpp
  math/pair_frame.cpp
  math/parallel.cpp
  math/pose.cpp
  math/predicates.cpp
  math/require.cpp
  query/batch.cpp
  query/closest_features.cpp
  query/collide.cpp
  query/contact.cpp
  query/convex_pair.cpp
  query/distance.cpp
  query/ellipsoids.cpp
  query/intersection.cpp
  query/leaves.cpp
  query/mesh_distance.cpp
  query/mesh_intersection.cpp
  query/mesh_pair.cpp
  query/mesh_ray.cpp
  query/mesh_within.cpp
  query/pair_sort.cpp
  query/parting.cpp
  query/pieces.cpp
  query/ray_cast.cpp
  query/segment.cpp
  query/warm_start.cpp
  shape/compound.cpp
  shape/convex.cpp
  shape/halfspace.cpp
  shape/interior.cpp
  shape/islands.cpp
  shape/mesh.cpp
  shape/moments.cpp
  shape/revolved.cpp
  shape/shape.cpp
  shape/shells.cpp
  shape/topology.cpp
  shape/weld.cpp
  shape/wiring.cpp
  tree/box_fit.cpp
  tree/box_tree.cpp
  tree/cluster.cpp
  tree/lattice.cpp
  tree/moving_tree.cpp
  tree/packed_tree.cpp
  tree/refit.cpp
  world/bodies.cpp
  world/box_index.cpp
  world/box_pairs.cpp
  world/broad_phase.cpp
  world/cell_index.cpp
  world/locator.cpp
  world/pair_table.cpp
  world/world.cpp
  world/world_impact.cpp
  world/world_search.cpp
  dynamics/balls.cpp
  dynamics/blades.cpp
  dynamics/mesh_overlap.cpp
  dynamics/offcut.cpp
  dynamics/shared_volume.cpp)

target_sources(abut_abut PRIVATE
  cloth/drapery.cpp
  cloth/fabric.cpp
  cloth/fender.cpp
  cloth/guard.cpp
  cloth/integrator.cpp
  cloth/panel.cpp
  cloth/self_sweep.cpp
  cloth/sheet.cpp
  cloth/solid.cpp
  cloth/solid_sweep.cpp
  cloth/solid_touches.cpp
  cloth/touch.cpp
  cloth/zones.cpp
  cloth/fans.cpp
  cloth/meeting.cpp
  cloth/weave.cpp)

target_sources(abut_abut PRIVATE
  dynamics/bracing.cpp
  dynamics/figure.cpp
  dynamics/flight.cpp
  dynamics/groups.cpp
  dynamics/hinge.cpp
  dynamics/island.cpp
  dynamics/island_contacts.cpp
  dynamics/island_joints.cpp
  dynamics/island_relief.cpp
  dynamics/island_soft.cpp
  dynamics/mass.cpp
  dynamics/neighbours.cpp
  dynamics/readings.cpp
  dynamics/simulation.cpp
  dynamics/simulation_state.cpp
  dynamics/solid.cpp
  dynamics/solver.cpp
  dynamics/stepper.cpp
  dynamics/touch.cpp)

target_sources(abut_abut PRIVATE
  expr/enclose.cpp
  expr/junction.cpp
  expr/parse.cpp
  expr/tape.cpp
  curved/patchwork.cpp
  curved/skin.cpp
  curved/solid_surface.cpp
  dynamics/curved_overlap.cpp
  query/near_surface.cpp
  shape/solid_moments.cpp
  shape/torus_surface.cpp
)

target_sources(abut_abut PRIVATE
  curved/cage.cpp
  curved/formula.cpp
  curved/formula_writer.cpp
  curved/gauge.cpp
  curved/kiss.cpp
  curved/least_move.cpp
  curved/lone_cells.cpp
  curved/nearness.cpp
  curved/overlap_proof.cpp
  curved/patch_cells.cpp
  curved/ring_cells.cpp
  curved/solid_cells.cpp
  curved/solid_sites.cpp
  curved/touches.cpp
  curved/wall.cpp
  curved/wall_bound.cpp
  impact/curved_sweep.cpp
  query/curved_ray.cpp
  query/curved_search.cpp
  query/leaf_cells.cpp
  query/verdict.cpp
  shape/csg.cpp
  shape/curved.cpp
  shape/formula_of.cpp
  shape/nurbs.cpp
  shape/torus.cpp
)

target_sources(abut_abut PRIVATE
  curved/bezier.cpp
  curved/crossing.cpp
  curved/knots.cpp
  curved/patch_surface.cpp
  curved/scrap.cpp
  curved/strands.cpp
  curved/tracer.cpp
  curved/wall_crossing.cpp
  expr/gradient.cpp
  query/curves.cpp
)

target_sources(abut_abut PRIVATE
  robot/checker.cpp
  robot/clearance.cpp
  robot/collisions.cpp
  robot/gait.cpp
  robot/hulk.cpp
  robot/move.cpp
  robot/robot.cpp
  robot/skeleton.cpp
  robot/workcell.cpp)

# Each of these includes itself once for every instruction set.
set(kernels
  simd/box_walk.cpp simd/broad_walk.cpp simd/chain.cpp simd/convex_walk.cpp simd/gap_rows.cpp
  simd/moving_walk.cpp simd/near_walk.cpp simd/overlap_walk.cpp simd/ray_walk.cpp
  simd/sweep_walk.cpp)
target_sources(abut_abut PRIVATE ${kernels})
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set_target_properties(abut_abut PROPERTIES OUTPUT_NAME abut)
target_link_libraries(abut_abut PRIVATE fmt::fmt hwy::hwy TBB::tbb)
# Wide vectors pass only between functions of one file, so their calling convention is no concern.
target_compile_options(abut_abut PRIVATE -Wno-psabi)
