// Curved shapes that move, against closed forms.

#include <gtest/gtest.h>

#include "abut/abut.hpp"
#include "dynamics/scenes.hpp"
#include "support/models.hpp"

namespace abut::testing {
namespace {

TEST(CurvedImpacts, APegPassesThroughItsHoleOrStopsOnTheRim) {
  const Sweep block{drilled_block()};
  const auto push = [&](double aside) {
    return time_of_impact(block, {cylinder(0.499, 1), Vec3{aside, 0, 2}, Vec3{aside, 0, -2}});
  };
  EXPECT_FALSE(push(0.0009));
  const Impact stop = push(0.0011).value_or(Impact{});
  EXPECT_TRUE(stop.converged && stop.time <= 0.25 && stop.time > 0.25 - 1e-6) << stop.time;
  EXPECT_TRUE(is_near(stop.normal, {0, 0, 1}, 1e-6));
}

// Its lowest point is 0.25 + sin(angle) below its centre.
TEST(CurvedImpacts, ATurningRingMeetsTheFloor) {
  const Sweep ring{
      .shape = torus(1, 0.25), .pose = Vec3{0, 0, 0.75}, .velocity = Velocity{{}, {0, 20, 0}}};
  const Impact hit = time_of_impact({halfspace({0, 0, 1}, 0)}, ring).value_or(Impact{});
  EXPECT_TRUE(hit.converged && hit.time <= pi / 120 && hit.time > pi / 120 - 1e-6) << hit.time;
  EXPECT_TRUE(is_near(hit.point, {std::sqrt(0.75), 0, 0}, 1e-5));
}

TEST(CurvedImpacts, ADeformingSheetMeetsTheTopOfADome) {
  const MeshData flat = sheet(1, 1, 3, 3, Vec3{0, 0, 1});
  const Shape start = mesh(flat.vertices, flat.triangles);
  const Sweep fall{.shape = start,
                   .end_shape = start.with_vertices(sheet(2, 1, 3, 3, Vec3{0, 0, -3}).vertices)};
  const Impact hit = time_of_impact(fall, {paraboloid_patch(-1)}).value_or(Impact{});
  EXPECT_TRUE(hit.converged && hit.time <= 0.25 && hit.time > 0.25 - 1e-6) << hit.time;
  EXPECT_TRUE(is_near(hit.normal, {0, 0, -1}, 1e-6));
}

// Rolling, it swings as a pendulum 7/5 as long as the path of its centre. The paraboloids have
// that radius at their lowest point.
TEST(CurvedBodies, ABallRollsInABowlWithThePeriodOfTheClosedForm) {
  const Shape scooped = csg(CsgOp::subtract, {{box({1.5, 1.5, 1})}, {sphere(1), Vec3{0, 0, 1}}});
  for (const Shape& bowl :
       {scooped, implicit("z - (x^2 + y^2)/2", {{-1, -1, -1}, {1, 1, 1}}), paraboloid_patch(0.5)}) {
    Simulation run({.sleeping = false});
    run.add({.shape = bowl, .fixed = true, .friction = 1});
    constexpr double arm = 0.9, angle = 0.05;
    const BodyId ball = run.add({.shape = sphere(0.1),
                                 .pose = Vec3{arm * std::sin(angle), 0, 1 - arm * std::cos(angle)},
                                 .friction = 1});
    run.advance(pi * std::sqrt(1.4 * arm / gravity));
    EXPECT_NEAR(place_of(run, ball).x, -arm * angle, 0.02 * arm * angle);
    EXPECT_NEAR(run.velocity(ball).x, 0, 0.004);
  }
}

// Nothing does work on a wheel that rolls without slipping.
TEST(CurvedBodies, AWheelKeepsItsSpeed) {
  Simulation run;
  add_floor(run);
  const BodyId wheel =
      run.add({.shape = csg(CsgOp::subtract, {{cylinder(0.1, 0.1)}, {cylinder(0.05, 1)}}),
               .pose = Pose::from_rpy({0, 0, 0.1}, {pi / 2, 0, 0}),
               .velocity = {1, 0, 0},
               .angular_velocity = {0, 10, 0}});
  run.advance(1);
  EXPECT_TRUE(is_near(run.velocity(wheel), {1, 0, 0}, 2e-3));
}

TEST(CurvedBodies, ComeToRestOnEachOther) {
  Simulation run;
  add_floor(run);
  const BodyId block =
      run.add({.shape = drilled_block(), .pose = Pose::from_rpy({0, 0, 0.55}, {0.02, 0, 0.3})});
  const BodyId ring =
      run.add({.shape = torus(0.7, 0.1), .pose = Pose::from_rpy({0, 0, 1.2}, {0, 0.03, 0})});
  const BodyId peg = run.add({.shape = cylinder(0.45, 0.5), .pose = Vec3{0, 0, 1.5}});
  run.advance(2);
  EXPECT_NEAR(place_of(run, block).z, 0.5, 1e-3);
  EXPECT_NEAR(place_of(run, ring).z, 1.1, 1e-3);
  EXPECT_NEAR(place_of(run, peg).z, 0.25, 1e-3);
  EXPECT_TRUE(run.is_sleeping(block) && run.is_sleeping(ring) && run.is_sleeping(peg));
}

// It hangs from the top of the rod, by the inside of its own top.
TEST(CurvedBodies, ARingHangsOnARod) {
  Simulation run;
  const Quat sideways = Pose::from_rpy({}, {pi / 2, 0, 0}).quat();
  run.add({.shape = cylinder(0.1, 2), .pose = Pose({}, sideways), .fixed = true});
  const BodyId ring = run.add({.shape = torus(0.5, 0.1), .pose = Pose({}, sideways)});
  run.advance(1);
  EXPECT_TRUE(is_near(place_of(run, ring), {0, 0, -0.3}, 1e-3));
}

TEST(CurvedBodies, ABulletDoesNotPassASurface) {
  Simulation run = weightless();
  run.add({.shape = paraboloid_patch(1), .fixed = true, .friction = 0});
  // A parabola sends it through the focus.
  const BodyId bullet = run.add(
      {.shape = sphere(1e-3), .pose = Vec3{0.5, 0, 1}, .velocity = {0, 0, -120}, .restitution = 1});
  run.step();
  EXPECT_TRUE(is_near(run.velocity(bullet), {-120, 0, 0}, 0.5));
}

TEST(CurvedBodies, HoldUpCloth) {
  Simulation run;
  const Shape ring = torus(0.2, 0.08);
  run.add({.shape = ring, .fixed = true});
  const ClothId cloth = run.add_cloth({.surface = sheet(0.8, 0.8, 12, 12, Vec3{0, 0, 0.12})});
  Shape now;
  run.advance(0.5, [&] {
    const MeshData surface = run.cloth(cloth).surface;
    now = mesh(surface.vertices, surface.triangles);
    ASSERT_FALSE(collide(now, {}, ring, {}));
  });
  EXPECT_TRUE(within(now, {}, ring, {}, 0.02));
  EXPECT_TRUE(now.bounds().hi.z > 0.08 && now.bounds().lo.z < 0);
}

}  // namespace
}  // namespace abut::testing
