#include "abut/demos.hpp"
#include "dynamics/scenes.hpp"
#include "support/soups.hpp"
#include "support/specimens.hpp"

namespace abut::testing {
namespace {

TEST(Flight, IsAParabola) {
  Simulation run;
  const BodyId ball = run.add({.shape = sphere(1), .velocity = {3, 0, 4}});
  run.advance(1.2345);
  EXPECT_EQ(run.time(), 1.2345);
  const double t = 1.2345;
  EXPECT_TRUE(is_near(place_of(run, ball), {3 * t, 0, 4 * t - gravity * t * t / 2}, 1e-12));
}

TEST(Flight, ASymmetricTopPrecessesAboutItsMomentum) {
  // Its axis goes round L at the rate |L| / I, with I the moment across the axis.
  Simulation run = weightless({.step = 1e-3});
  const BodyId top = run.add({.shape = cylinder(1, 1),
                              .angular_velocity = {2, 0, 3},
                              .mass = 1,
                              .inertia = std::array<double, 9>{2, 0, 0, 0, 2, 0, 0, 0, 1}});
  run.advance(pi / (5.0 / 2));  // Half way round L = (4, 0, 3).
  const Vec3 axis = run.pose(top).apply({0, 0, 1});
  EXPECT_TRUE(is_near(axis, Vec3{0.8, 0, 0.6} * (2 * 0.6) - Vec3{0, 0, 1}, 1e-4));
}

TEST(Flight, ATumblingBrickKeepsItsEnergyAndMomentum) {
  Simulation run = weightless();
  run.add({.shape = box({1, 0.4, 0.05}), .angular_velocity = {1, 90, 2}});
  const double energy = run.energy().kinetic;
  const Vec3 momentum = run.momentum().angular;
  run.advance(5);
  EXPECT_NEAR(run.energy().kinetic / energy, 1, 1e-8);
  EXPECT_TRUE(is_near(run.momentum().angular, momentum, 1e-8 * length(momentum)));
}

TEST(Impulse, UnequalMassesHeadOn) {
  for (const double e : {0.0, 0.6, 1.0}) {
    Simulation run = weightless();
    const BodyId a =
        run.add({.shape = sphere(0.5), .velocity = {4, 0, 0}, .mass = 3, .restitution = e});
    const BodyId b =
        run.add({.shape = sphere(0.5), .pose = Pose({2, 0, 0}), .velocity = {-2, 0, 0}, .mass = 1});
    const std::vector<ContactEvent> events = events_over(run, 0.5);
    // The centre of mass goes at 2.5, and they part at e times 6.
    EXPECT_TRUE(is_near(run.velocity(a), {2.5 - 1.5 * e, 0, 0}, 1e-9));
    EXPECT_TRUE(is_near(run.velocity(b), {2.5 + 4.5 * e, 0, 0}, 1e-9));
    ASSERT_EQ(events.size(), e > 0 ? 2U : 1U);
    EXPECT_EQ(events[0].kind, ContactEvent::Kind::began);
    EXPECT_EQ(events[0].pair, (BodyPair{a, b}));
    EXPECT_NEAR(events[0].time, 1.0 / 6, 1e-6);
  }
}

TEST(Impulse, OffCentreHitOnARod) {
  // j = (1 + e)·v / (1/m + 1/M + d²/I)
  const double inertia = 2 * (4 + 0.01) / 12, push = 1.5 * 3 / (1 / 0.5 + 1 / 2.0 + 0.49 / inertia);
  Simulation run = weightless();
  const BodyId rod = run.add({.shape = box({2, 0.1, 0.1}), .mass = 2, .friction = 0});
  const BodyId ball = run.add({.shape = sphere(0.05),
                               .pose = Pose({0.7, -0.4, 0}),
                               .velocity = {0, 3, 0},
                               .mass = 0.5,
                               .restitution = 0.5});
  run.advance(0.15);
  EXPECT_TRUE(is_near(run.velocity(rod), {0, push / 2, 0}, 1e-9));
  EXPECT_TRUE(is_near(run.angular_velocity(rod), {0, 0, push * 0.7 / inertia}, 1e-9));
  EXPECT_TRUE(is_near(run.velocity(ball), {0, 3 - push / 0.5, 0}, 1e-9));
}

TEST(Impulse, NewtonsCradlePassesOnAsManyBallsAsCome) {
  for (const double gap : {0.0, 1e-3}) {
    for (const int coming : {1, 2}) {
      Simulation run = weightless();
      std::vector<BodyId> balls;
      for (int i = 0; i < 6; ++i) {
        const bool comes = i < coming;
        balls.push_back(run.add({.shape = sphere(0.5),
                                 .pose = Pose({i * (1 + gap) - (comes ? 0.25 : 0), 0, 0}),
                                 .velocity = {comes ? 2.0 : 0, 0, 0},
                                 .restitution = 1}));
      }
      run.advance(0.5);
      for (int i = 0; i < 6; ++i)
        EXPECT_TRUE(is_near(run.velocity(balls[i]), {i >= 6 - coming ? 2.0 : 0, 0, 0}, 1e-8)) << i;
    }
  }
}

TEST(Impulse, BounceHeightsFallByTheSquareOfTheRestitution) {
  for (const Shape& shape : {sphere(0.1), box({0.2, 0.2, 0.2})}) {
    Simulation run;
    add_floor(run);
    const BodyId body = run.add({.shape = shape, .pose = Pose({0, 0, 2.1}), .restitution = 0.8});
    double fall = std::sqrt(2 * 2 / gravity), apex = 0, height = 2;
    for (int bounce = 0; bounce < 5; ++bounce, fall *= 0.8) {
      apex += fall * 1.8;
      height *= 0.64;
      run.advance(apex - run.time());
      EXPECT_NEAR(place_of(run, body).z - 0.1, height, 2e-5);
    }
    run.advance(5);
    EXPECT_TRUE(run.is_sleeping(body));
    EXPECT_NEAR(place_of(run, body).z, 0.1, 1e-4);
  }
}

TEST(Impulse, FrictionInAnImpactSlidesOrGrips) {
  // The normal impulse is 1.5 · 4. Gripping takes 2/7 of the speed along the floor.
  for (const auto& [friction, lost] : {std::pair(0.05, 0.05 * 6), std::pair(1.0, 3 * 2.0 / 7)}) {
    Simulation run = weightless();
    add_floor(run, friction);
    const BodyId ball = run.add({.shape = sphere(0.5),
                                 .pose = Pose({0, 0, 1}),
                                 .velocity = {3, 0, -4},
                                 .restitution = 0.5,
                                 .friction = friction});
    run.advance(0.3);
    EXPECT_TRUE(is_near(run.velocity(ball), {3 - lost, 0, 2}, 1e-8));
    EXPECT_TRUE(is_near(run.angular_velocity(ball), {0, lost * 2.5 / 0.5, 0}, 1e-8));
  }
}

double way_down_a_slope(const Shape& shape, double angle, double friction) {
  Simulation run(
      {.gravity = Vec3{0.6 * std::sin(angle), 0.8 * std::sin(angle), -std::cos(angle)} * gravity});
  add_floor(run, friction);
  const BodyId body = run.add({.shape = shape, .pose = Pose({0, 0, 0.1}), .friction = friction});
  run.advance(1);
  const Vec3 place = place_of(run, body);
  EXPECT_NEAR(0.8 * place.x - 0.6 * place.y, 0, 1e-4);
  return 0.6 * place.x + 0.8 * place.y;
}

TEST(Slope, BlocksStickOrSlideAndBallsRollOrSkid) {
  const double angle = 0.5, pull = gravity * std::sin(angle), press = gravity * std::cos(angle);
  const Shape block = box({0.6, 0.6, 0.2}), ball = sphere(0.1);
  EXPECT_NEAR(way_down_a_slope(block, angle, std::tan(angle) * 1.02), 0, 1e-5);
  EXPECT_NEAR(way_down_a_slope(block, angle, 0.3), (pull - 0.3 * press) / 2, 1e-4);
  EXPECT_NEAR(way_down_a_slope(ball, angle, 0.5), pull * 5 / 7 / 2, 1e-4);
  EXPECT_NEAR(way_down_a_slope(ball, angle, 0.1), (pull - 0.1 * press) / 2, 1e-4);
}

TEST(Keyframes, ABatDrivesABallAndIsNotMoved) {
  Simulation run = weightless();
  const std::vector<Keyframe> swing{{0, Pose({-2, 0, 0})}, {0.4013, Pose({2.013, 0, 0})}};
  const BodyId bat = run.add({.shape = box({0.1, 1, 1}), .keyframes = swing});
  const BodyId ball = run.add({.shape = sphere(0.2), .mass = 1e6, .restitution = 0.5});
  run.advance(1);
  EXPECT_TRUE(is_near(run.velocity(ball), {15, 0, 0}, 1e-9));
  EXPECT_TRUE(is_near(place_of(run, ball), {15 * (1 - 0.175), 0, 0}, 1e-4));
  EXPECT_EQ(run.pose(bat), swing[1].pose);
}

TEST(Keyframes, ATurningBatStrikesWithTheSpeedOfThatPoint) {
  Simulation run = weightless();
  run.add(
      {.shape = box({2, 0.1, 0.1}),
       .keyframes = {{0, Pose::from_rpy({}, {0, 0, -1})}, {0.05, Pose::from_rpy({}, {0, 0, 1})}},
       .friction = 0});
  const BodyId ball =
      run.add({.shape = sphere(0.05), .pose = Pose({0.8, 0.1, 0}), .restitution = 1});
  run.advance(0.06);
  EXPECT_TRUE(is_near(run.velocity(ball), {0, 2 * 40 * 0.8, 0}, 0.01));
}

TEST(Keyframes, ALiftWakesAndCarriesASleepingBox) {
  Simulation run;
  run.add({.shape = box({2, 2, 0.2}), .keyframes = {{2, Pose()}, {4, Pose({0, 0, 0.2})}}});
  const BodyId crate = run.add({.shape = box({1, 1, 1}), .pose = Pose({0, 0, 0.6})});
  run.advance(1.9);
  EXPECT_TRUE(run.is_sleeping(crate));
  run.advance(1.1);
  EXPECT_TRUE(is_near(place_of(run, crate), {0, 0, 0.7}, 1e-4));
}

Shape mesh_of_soup(const Soup& soup) { return mesh(soup.vertices, soup.triangles); }

TEST(Impulse, ABulletDoesNotPassAThinWall) {
  const Shape sheet = mesh({{0, -5, -5}, {0, 5, -5}, {0, 0, 5}}, {{0, 1, 2}});
  const Shape slug = mesh_of_soup(box_soup({-0.005, -0.005, -0.005}, {0.005, 0.005, 0.005}));
  for (const Response response : {Response::impulse, Response::spring}) {
    for (const Shape& wall : {box({1e-3, 10, 10}), sheet}) {
      for (const Shape& shape : {sphere(0.005), box({0.01, 0.01, 0.01}), slug}) {
        Simulation run = weightless({.response = response});
        run.add({.shape = wall, .fixed = true});
        const BodyId bullet = run.add({.shape = shape,
                                       .pose = Pose({-3, 0.1, 0.2}),
                                       .velocity = {1000, 0, 0},
                                       .restitution = 0.5});
        run.advance(0.02);
        EXPECT_TRUE(is_near(run.velocity(bullet), {-500, 0, 0}, 0.01));
        EXPECT_NEAR(place_of(run, bullet).x, -8.5, 0.02);
      }
    }
  }
}

TEST(Impulse, ABodyThatIsStruckDoesNotPassAWallInTheSameStep) {
  Simulation run = weightless();
  run.add({.shape = box({1e-3, 10, 10}), .pose = Pose({2, 0, 0}), .fixed = true});
  const BodyId struck = run.add({.shape = sphere(0.05), .restitution = 1});
  const BodyId cue =
      run.add({.shape = sphere(0.05), .pose = Pose({-0.2, 0, 0}), .velocity = {900, 0, 0}});
  run.step();
  EXPECT_TRUE(is_near(run.velocity(cue), {-900, 0, 0}, 1e-6));
  EXPECT_TRUE(is_near(place_of(run, struck), {}, 0.01));
}

TEST(Impulse, AnyTwoShapesKeepMomentumAndGainNoEnergy) {
  int hits = 0;
  const int count = rounds(150);
  for (int seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Simulation run = weightless();
    const bool elastic = seed % 3 == 0;
    for (const double side : {-1, 1}) {
      const int kind = random.below(specimen_kinds + 2);
      Shape shape = mesh_of_soup(ball_soup(0.7, 1));
      if (kind < specimen_kinds) shape = make_specimen(kind, 0.7, false, random).shape;
      if (kind == specimen_kinds)
        shape = compound({{box({1, 0.3, 0.3})}, {sphere(0.3), Pose({0.5, 0.3, 0})}});
      const Aabb bounds = shape.bounds();
      if (length(bounds.hi - bounds.lo) < 0.1) shape = sphere(0.5);
      run.add({.shape = shape,
               .pose = Pose(Vec3{2 * side, 0, 0} + random.point(0.1), random.rotation()),
               .velocity = {-side * random.real(4, 10), 0, 0},
               .angular_velocity = random.point(6),
               .mass = random.real(1, 10),
               .restitution = elastic ? 1 : random.real(0, 1),
               .friction = elastic ? 0 : random.real(0, 1)});
    }
    const Momentum before = run.momentum();
    const double energy = run.energy().kinetic;
    hits += events_over(run, 0.8).empty() ? 0 : 1;
    EXPECT_TRUE(is_near(run.momentum().linear, before.linear, 1e-10));
    EXPECT_TRUE(is_near(run.momentum().angular, before.angular, 1e-5));
    EXPECT_LE(run.energy().kinetic / energy, 1 + 1e-6);
    EXPECT_GE(run.energy().kinetic / energy, elastic ? 1 - 1e-6 : 0);
  }
  EXPECT_GT(hits, count * 3 / 4);
}

TEST(BallsInABox, KeepTheirEnergyAndStayInside) {
  for (const double side : {20.0, 9.28, 6.0}) {
    SCOPED_TRACE(side);
    Simulation run = weightless();
    std::vector<BodyId> bodies;
    for (const RigidBody& body : balls_in_a_box({.side = side})) bodies.push_back(run.add(body));
    const double energy = run.energy().kinetic;
    EXPECT_GT(events_over(run, side > 7 ? 10 : 1).size(), 200U);
    EXPECT_NEAR(run.energy().kinetic / energy, 1, 1e-7);
    for (const BodyId body : bodies) EXPECT_LE(detail::max_norm(place_of(run, body)), side / 2);
    World world = run.world();
    for (const auto& [a, b] : world.pairs())
      EXPECT_GT(contact(world.shape(a), world.pose(a), world.shape(b), world.pose(b)).lower, -1e-3);
  }
}

TEST(Impulse, ANeedleOrACardDoesNotCartwheelThroughAThinWall) {
  // One end strikes, and the other then swings at the wall about as fast as the whole came.
  Random random(4);
  for (int i = 0; i < 120; ++i) {
    Simulation run = weightless();
    const MeshData wall = sheet(400, 400, 4, 4);
    run.add({.shape = i % 3 == 0 ? mesh(wall.vertices, wall.triangles) : box({400, 400, 0.001}),
             .fixed = true});
    const BodyId body = run.add({.shape = i % 2 == 0 ? box({0.3, 0.01, 0.01}) : box({0.2, 0.2, 0}),
                                 .pose = Pose({0, 0, 1}, random.rotation()),
                                 .velocity = random.point(10) - Vec3{0, 0, i < 60 ? 100.0 : 1000.0},
                                 .angular_velocity = random.point(100),
                                 .mass = 1});
    run.advance(0.04);
    EXPECT_GT(place_of(run, body).z, 0) << i;
  }
}

}  // namespace
}  // namespace abut::testing
