#include "abut/simulation.hpp"

#include <malloc.h>

#include "cloth/stage.hpp"

namespace abut::testing {
namespace {

::testing::AssertionResult runs_clear(Simulation& simulation,
                                      std::span<const std::pair<Shape, BodyId>> bodies, int steps) {
  for (int i = 0; i < steps; ++i) {
    simulation.step();
    const MeshData surface = simulation.cloth(simulation.cloths()[0]).surface;
    const Shape cloth = mesh(surface.vertices, surface.triangles, {.threads = 1});
    for (const auto& [shape, body] : bodies) {
      if (collide(cloth, {}, shape, simulation.pose(body)))
        return ::testing::AssertionFailure() << "it touches a body at " << simulation.time();
    }
    if (!self_intersection(cloth, {}, {.segments = false}).triangle_pairs.empty())
      return ::testing::AssertionFailure() << "it touches itself at " << simulation.time();
  }
  return ::testing::AssertionSuccess();
}

std::pair<Shape, BodyId> put(Simulation& simulation, const RigidBody& body) {
  return {body.shape, simulation.add(body)};
}

const RigidBody fixed_floor{.name = "floor", .shape = halfspace({0, 0, 1}, 0), .fixed = true};

TEST(ClothInASimulation, TurnsWithAKeyframedTable) {
  // Friction of 0.5 holds a radius of 0.2 at up to 4.9 radians a second. Reaching 2 takes 0.1 s.
  Simulation simulation;
  const std::array bodies{put(
      simulation,
      {.shape = cylinder(0.5, 0.2), .keyframes = {{0, {}}, {1, Pose::from_rpy({}, {0, 0, 2})}}})};
  const ClothId id = simulation.add_cloth(
      {.surface = sheet(0.28, 0.28, 6, 6, Pose({0, 0, 0.11})), .thickness = 0.01});
  const auto angle = [&] {
    const Vec3 corner = simulation.cloth(id).surface.vertices.back();
    return std::atan2(corner.y, corner.x);
  };
  EXPECT_TRUE(runs_clear(simulation, bodies, 30));
  const double before = angle();
  EXPECT_TRUE(runs_clear(simulation, bodies, 60));
  EXPECT_NEAR(angle() - before, 1, 1e-3);
}

TEST(ClothInASimulation, KeepsMomentumWithABodyWhoseMassIsOffCentre) {
  Simulation simulation({.gravity = {}});
  const std::array bodies{
      put(simulation, {.shape = compound({{box({0.2, 0.1, 0.15}), Pose({0.3, 0, 0})}}),
                       .pose = Pose({-0.1, 0.1, 0.2}),
                       .velocity = {0.3, 0, -2},
                       .angular_velocity = {0, 2, 1},
                       .mass = 0.3})};
  simulation.add_cloth(square_cloth(10, 0));
  const Momentum before = simulation.momentum();
  const double energy = simulation.energy().kinetic;
  EXPECT_TRUE(runs_clear(simulation, bodies, 40));
  EXPECT_GT(simulation.velocity(bodies[0].second).z, -1.8);
  EXPECT_TRUE(is_near(simulation.momentum().linear, before.linear, 1e-9));
  EXPECT_TRUE(is_near(simulation.momentum().angular, before.angular,
                      0.02 * detail::length(before.angular)));
  EXPECT_LT(simulation.energy().kinetic, energy);
}

TEST(ClothInASimulation, CarriesALightBodyUntilItRests) {
  Simulation simulation;
  const std::array bodies{
      put(simulation, {.shape = box({0.2, 0.2, 0.1}), .pose = Pose({0, 0, 0.2}), .mass = 0.1})};
  Cloth cloth = pinned_at_corners(10, 0);
  cloth.drag = 8;
  simulation.add_cloth(cloth);
  EXPECT_TRUE(runs_clear(simulation, bodies, 300));
  EXPECT_GT(simulation.pose(bodies[0].second).xyz().z, -0.15);
  EXPECT_LT(detail::length(simulation.velocity(bodies[0].second)), 0.05);
}

TEST(ClothInASimulation, LiesUnderABoxThatIsDroppedOnTheFloor) {
  Simulation simulation;
  const std::array bodies{put(simulation, fixed_floor),
                          put(simulation, {.shape = box({0.3, 0.3, 0.3}),
                                           .pose = Pose::from_rpy({0, 0, 0.6}, {0.2, 0.1, 0})})};
  simulation.add_cloth(
      {.surface = sheet(0.8, 0.8, 16, 16, Pose({0, 0, 0.02})), .thickness = 0.005});
  EXPECT_TRUE(runs_clear(simulation, bodies, 150));
  EXPECT_NEAR(simulation.pose(bodies[1].second).xyz().z, 0.15 + 2 * 0.005, 2e-3);
  EXPECT_LT(detail::length(simulation.velocity(bodies[1].second)), 0.05);
}

TEST(ClothInASimulation, CoversABoxThatStandsOnTheFloor) {
  Simulation simulation;
  const std::array bodies{
      put(simulation, fixed_floor),
      put(simulation, {.shape = box({0.3, 0.3, 0.3}), .pose = Pose({0, 0, 0.15}), .mass = 0.5})};
  Cloth cloth = square_cloth(12, 0.4);
  cloth.drag = 2;
  simulation.add_cloth(cloth);
  EXPECT_TRUE(runs_clear(simulation, bodies, 180));
  EXPECT_TRUE(is_near(simulation.pose(bodies[1].second).xyz(), {0, 0, 0.15}, 5e-3));
}

TEST(ClothInASimulation, ACrushStopsTheRunWhereItWas) {
  Simulation simulation;
  simulation.add(fixed_floor);
  const BodyId press =
      simulation.add({.name = "press",
                      .shape = box({2, 2, 1}),
                      .keyframes = {{0, Pose({0, 0, 0.6})}, {0.2, Pose({0, 0, 0.4})}}});
  simulation.add_cloth(
      {.name = "rug", .surface = sheet(1, 1, 4, 4, Pose({0, 0, 0.01})), .thickness = 0.01});
  EXPECT_TRUE(fails_with("cloth \"rug\" cannot get out of the way of body",
                         [&] { simulation.advance(1); }));
  EXPECT_NEAR(simulation.time(), 0.095, 0.005);
  EXPECT_NEAR(simulation.pose(press).xyz().z, 0.6 - simulation.time(), 1e-12);
}

TEST(ClothInASimulation, ItsMemoryDoesNotGrow) {
  Simulation simulation;
  simulation.add(fixed_floor);
  Cloth cloth{.surface = sheet(0.2, 1, 2, 10, Pose::from_rpy({0, 0, 0.6}, {1.5, 0, 0})),
              .bending = 0};
  simulation.add_cloth(cloth);
  simulation.advance(2);
  const std::size_t before = mallinfo2().uordblks;
  if (before == 0) GTEST_SKIP() << "another allocator is in use";
  simulation.advance(10);
  EXPECT_LT(mallinfo2().uordblks, before + 20'000);
}

TEST(ClothInASimulation, AShorterStepDoesNotStiffenItsBending) {
  const auto droop = [](double step) {
    Simulation run({.step = step});
    const ClothId shelf = run.add_cloth({.surface = sheet(0.1, 0.2, 2, 4),
                                         .pinned = {0, 1, 2, 3, 4, 5},
                                         .bending = 0.05,
                                         .drag = 30});
    run.advance(1.5);
    return run.cloth(shelf).surface.vertices.back().z;
  };
  EXPECT_NEAR(droop(1e-3) / droop(1.0 / 120), 1, 0.2);
}

TEST(ClothInASimulation, ABodyThatTouchesNothingMayStartInIt) {
  Simulation run;
  run.add_cloth({.surface = sheet(1, 1, 2, 2), .pinned = {0, 2, 6, 8}});
  const BodyId ghost = run.add({.shape = sphere(0.1), .mask = 0});
  run.set_pose(ghost, Pose({0, 0, 0.05}));
  EXPECT_TRUE(run.settle().converged);
  run.advance(0.5);
  EXPECT_NEAR(run.pose(ghost).xyz().z, 0.05 - 9.81 / 8, 1e-12);
}

}  // namespace
}  // namespace abut::testing
