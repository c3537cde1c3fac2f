// The guard is given moves that no cloth would make, and the library's own sweeps judge the result.

#include "cloth/guard.hpp"

#include "abut/motion.hpp"
#include "cloth/stage.hpp"
#include "support/random.hpp"

namespace abut::testing {
namespace {

using namespace detail::drape;

Fabric three_layers() {
  std::vector<std::shared_ptr<const Panel>> panels;
  for (const int layer : {0, 1, 2}) {
    const Pose pose = Pose::from_rpy({0, 0, 0.1 * layer}, {0, 0, 0.4 * layer});
    panels.push_back(
        std::make_shared<Panel>(Cloth{.surface = sheet(1, 1, 4, 4, pose), .pinned = {7}}, layer));
  }
  return Fabric(panels);
}

std::vector<Vec3> shaken(const Fabric& fabric, std::vector<Vec3> places, double reach,
                         Random& random) {
  const Vec3 whole = random.point(reach);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (fabric.inverse_mass[i] > 0) places[i] = places[i] + whole + random.point(reach);
  }
  return places;
}

TEST(ClothGuard, ItsSweepMissesNothingThatTheLibrarysFinds) {
  const Fabric fabric = three_layers();
  SelfSweep self;
  int with_hits = 0, without = 0;
  for (int seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::vector<Vec3> end = shaken(fabric, fabric.rest, random.real(0, 0.25), random);
    std::vector<SelfHit> hits;
    std::vector<Meeting> ahead;
    self.sweep(fabric, fabric.rest, end, hits, ahead);
    for (const Impact& impact :
         all_self_impacts({.shape = fabric.shape, .end_shape = fabric.shape.with_vertices(end)})) {
      const auto has = [&](detail::Index i) {
        return std::ranges::count(impact.corners_a, i) + std::ranges::count(impact.corners_b, i) >
               0;
      };
      ASSERT_TRUE(std::ranges::any_of(hits, [&](const SelfHit& hit) {
        return std::ranges::all_of(hit.meeting.particle, has);
      }));
    }
    ++(hits.empty() ? without : with_hits);
  }
  EXPECT_GT(std::min(with_hits, without), 10);
}

TEST(ClothGuard, LeavesNoHitHoweverWildTheMove) {
  const Fabric fabric = three_layers();
  const MeshData plate = sheet(3, 3, 2, 2);
  SelfSweep self;
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Pose below({0, 0, -0.1}), above({0, 0, 0.5}), beside({1, 0, 0.1});
    std::vector<detail::Obstacle> obstacles{
        {"plate", mesh(plate.vertices, plate.triangles), below, below},
        {"ball", sphere(0.2), beside, Pose::from_rpy(beside.xyz(), {0, 0.5, 0})},
        {"brick", box({0.3, 0.2, 0.1}), above, {}, 0, 0.1}};
    Motion motion{fabric.rest, std::vector<Vec3>(fabric.rest.size()), {}};
    for (int round = 0; round < 3; ++round) {
      obstacles[2].end_pose = Pose::from_rpy({0, 0, -0.3}, random.point(0.5));
      const std::vector<Solid> before(obstacles.begin(), obstacles.end());
      std::vector<Solid> solids = before;
      for (Solid& solid : solids) solid.pose = solid.obstacle->end_pose;
      const std::vector<Vec3> start = motion.places;
      motion.places = shaken(fabric, start, 0.04 * seed, random);
      ASSERT_FALSE(guard_stride(fabric, {start, before}, 1, self, motion, solids));
      const Sweep move{.shape = fabric.shape.with_vertices(start),
                       .end_shape = fabric.shape.with_vertices(motion.places)};
      EXPECT_FALSE(time_of_self_impact(move));
      for (const Solid& solid : solids)
        EXPECT_FALSE(
            time_of_impact(move, {solid.obstacle->shape, solid.obstacle->pose, solid.pose}));
      EXPECT_EQ(motion.places[7], fabric.rest[7]);
      obstacles[2].pose = solids[2].pose;
    }
  }
}

TEST(ClothGuard, RoughNearestPointsAgreeWithTheCarefulOnes) {
  Random random(3);
  for (int i = 0; i < 4000; ++i) {
    detail::StencilPoints points;
    for (Vec3& point : points) point = i < 2000 ? random.point(1) : random.lattice_point(3);
    const auto kind =
        i % 2 == 0 ? detail::StencilKind::vertex_face : detail::StencilKind::edge_edge;
    const auto [step, weight] = rough_nearest(kind, points);
    ASSERT_TRUE(is_near(step, detail::nearest_in_stencil(kind, points).step, 1e-9)) << i;
    Vec3 sum{};
    for (int k = 0; k < 4; ++k) sum = sum + points[k] * weight[k];
    ASSERT_TRUE(is_near(sum, step, 1e-12)) << i;
  }
}

}  // namespace
}  // namespace abut::testing
