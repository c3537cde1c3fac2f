#include "dynamics/scenes.hpp"
#include "support/soups.hpp"
#include "support/specimens.hpp"

namespace abut::testing {
namespace {

std::vector<BodyId> add_stack(Simulation& run, int count, double sway = 0) {
  std::vector<BodyId> cubes;
  Random random(5);
  for (int i = 0; i < count; ++i) {
    const Vec3 off = random.point(sway);
    cubes.push_back(run.add({.shape = box({1, 1, 1}),
                             .pose = Pose::from_rpy({off.x, off.y, i + 0.5}, {0, 0, 8 * off.z}),
                             .mass = 1}));
  }
  return cubes;
}

Shape tiled_floor(int cuts, double side) {
  MeshData data = sheet(side, side, cuts, cuts);
  return mesh(std::move(data.vertices), std::move(data.triangles));
}

Shape cube_mesh(double side) {
  const Soup soup = box_soup(Vec3{1, 1, 1} * (-side / 2), Vec3{1, 1, 1} * (side / 2));
  return mesh(soup.vertices, soup.triangles);
}

TEST(Rest, AStackOfTenStandsStillAndEachCubeCarriesThoseAbove) {
  for (const double sway : {0.0, 0.05}) {
    Simulation run({.sleeping = false});
    const BodyId floor = add_floor(run);
    const std::vector<BodyId> cubes = add_stack(run, 10, sway);
    const Vec3 top = place_of(run, cubes[9]);
    EXPECT_EQ(events_over(run, 10).size(), 10U);
    EXPECT_TRUE(is_near(place_of(run, cubes[9]), top, 1e-5));
    const std::vector<ContactForce> forces = run.contact_forces();
    ASSERT_EQ(forces.size(), 10U);
    for (int i = 0; i < 10; ++i)
      EXPECT_TRUE(is_near(forces[i].force, {0, 0, (10 - i) * gravity}, 0.05));
    Vec3 moment;
    for (const BodyId cube : cubes) moment = moment + cross(place_of(run, cube), {0, 0, -gravity});
    EXPECT_TRUE(is_near(run.contact_wrench(floor).torque, moment, 0.2));
  }
}

TEST(Rest, AStackOfMeshesThatStartFlushFallsAsleep) {
  // Each rises by the cushion of a thousandth, less up to the slop.
  Simulation run;
  add_floor(run);
  BodyId top{};
  for (int i = 0; i < 8; ++i) top = run.add({.shape = cube_mesh(1), .pose = Pose({0, 0, i + 0.5})});
  run.advance(3);
  EXPECT_TRUE(run.is_sleeping(top));
  EXPECT_TRUE(is_near(place_of(run, top), {0, 0, 7.5 + 7 * 1e-3}, 8 * 2e-4));
}

TEST(Rest, ALightCubeCarriesAHeavyOne) {
  Simulation run;
  add_floor(run);
  add_stack(run, 1);
  const BodyId heavy =
      run.add({.shape = box({1, 1, 1}), .pose = Pose({0.1, 0, 1.5}), .mass = 1000});
  run.advance(3);
  EXPECT_TRUE(is_near(place_of(run, heavy), {0.1, 0, 1.5}, 1e-5));
}

TEST(Rest, AStackSleepsAndWakesWhenItsFootIsTaken) {
  Simulation run;
  add_floor(run);
  const std::vector<BodyId> cubes = add_stack(run, 3);
  run.advance(1.5);
  EXPECT_TRUE(run.is_sleeping(cubes[2]));
  EXPECT_NEAR(run.contact_forces().at(0).force.z, 3 * gravity, 0.01);
  run.remove(cubes[0]);
  run.step();
  ASSERT_EQ(run.events().size(), 2U);
  EXPECT_EQ(run.events()[0].kind, ContactEvent::Kind::ended);
  run.advance(2);
  EXPECT_NEAR(place_of(run, cubes[2]).z, 1.5, 1e-3);
}

TEST(Rest, BodiesSlideOverSeamsAsOverAPlane) {
  std::vector<Part> tiles;
  for (int i = -8; i <= 8; ++i) tiles.push_back({box({0.7, 9, 1}), Pose({0.7 * i, 0, -0.5})});
  for (const Shape& floor : {tiled_floor(16, 12), compound(tiles)}) {
    for (const Shape& shape :
         {box({0.5, 0.5, 0.5}), cube_mesh(0.5), sphere(0.25), cylinder(0.4, 0.5)}) {
      Simulation run;
      run.add({.shape = floor, .fixed = true, .friction = 0});
      const BodyId body =
          run.add({.shape = shape, .pose = Pose({-4, -1, 0.25}), .velocity = {4, 1, 0}});
      run.advance(2);
      EXPECT_TRUE(is_near(place_of(run, body), {4, 1, 0.25}, 2e-3));
      EXPECT_TRUE(is_near(run.velocity(body), {4, 1, 0}, 0.03));
    }
  }
}

TEST(Rest, EveryShapeComesToLieOnEveryFloor) {
  const Soup ball = ball_soup(0.3, 1);
  const std::vector<Shape> shapes{
      box({0.6, 0.4, 0.2}),
      cube_mesh(0.5),
      mesh(ball.vertices, ball.triangles),
      capsule(0.1, 0.5),
      cylinder(0.3, 0.1),
      cone(0.2, 0.5),
      ellipsoid({0.3, 0.2, 0.1}),
      compound({{box({0.6, 0.1, 0.1})}, {box({0.1, 0.5, 0.1}), Pose({0.25, 0.3, 0})}})};
  const std::vector<Shape> floors{halfspace({0, 0, 1}, 0), tiled_floor(20, 40),
                                  compound({{box({40, 40, 1}), Pose({0, 0, -0.5})}})};
  Random random(3);
  for (std::size_t i = 0; i < shapes.size() * floors.size(); ++i) {
    SCOPED_TRACE(i);
    const Shape& shape = shapes[i / floors.size()];
    Simulation run;
    run.add({.shape = floors[i % floors.size()], .fixed = true});
    const BodyId body = run.add({.shape = shape,
                                 .pose = Pose({0, 0, 1}, random.rotation()),
                                 .angular_velocity = random.point(3),
                                 .restitution = 0.3});
    double lowest = 0, energy = total_energy(run), gain = 0;
    const double weight = run.mass_properties(body).mass * gravity;
    run.advance(2.5, [&] {
      lowest = std::min(lowest, shape.bounds(run.pose(body)).lo.z);
      gain = std::max(gain, total_energy(run) - energy);
      energy = std::min(energy, total_energy(run));
    });
    EXPECT_GT(lowest, -2e-3);
    EXPECT_LT(gain / weight, 2e-3);
    EXPECT_NEAR(shape.bounds(run.pose(body)).lo.z, 0, 2e-3);
  }
}

TEST(Rest, ABallRollsToTheBottomOfAConcaveBodyThatItDoesNotLeave) {
  // An open box of mesh, whose hull would keep the ball out.
  Soup tray = box_soup({-1, -1, 0}, {1, 1, 1});
  std::erase_if(tray.triangles, [&](const Triangle& t) {
    return tray.vertices[t[0]].z + tray.vertices[t[1]].z + tray.vertices[t[2]].z == 3;
  });
  Simulation run;
  add_floor(run);
  const BodyId bin =
      run.add({.name = "bin", .shape = mesh(tray.vertices, tray.triangles), .mass = 5});
  const BodyId ball =
      run.add({.shape = sphere(0.1), .pose = Pose({0, 0, 0.5}), .velocity = {9, 4, 0}, .mass = 1});
  run.advance(3);
  const Vec3 inside = run.pose(bin).inverse().apply(place_of(run, ball));
  EXPECT_LT(detail::max_norm(inside), 0.901);
  EXPECT_NEAR(inside.z, 0.1, 1e-3);
  ASSERT_EQ(run.warnings().size(), 1U);
  EXPECT_NE(run.warnings()[0].find("\"bin\": its mesh is open"), std::string::npos);
}

Simulation heap(const SimulationOptions& options, int count) {
  Simulation run(options);
  add_floor(run);
  for (const Vec3 n : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}})
    run.add({.shape = halfspace(n, -1.5), .fixed = true});
  Random random(9);
  const std::vector<Shape> shapes{box({0.5, 0.4, 0.3}), sphere(0.25), capsule(0.15, 0.3),
                                  cylinder(0.2, 0.4)};
  for (int i = 0; i < count; ++i) {
    const Vec3 cell{i % 3 - 1.0, i / 3 % 3 - 1.0, 1 + std::floor(i / 9.0)};
    run.add({.shape = shapes[i % 4],
             .pose = Pose(cell * 0.8, random.rotation()),
             .restitution = i % 5 == 0 ? 0.4 : 0});
  }
  return run;
}

TEST(Rest, AHeapSettlesWithoutOverlapAndTheSameOnAnyThreadsAndBroadPhase) {
  Simulation one = heap({}, 54), two = heap({.broadphase = Broadphase::tree, .threads = 2}, 54);
  one.advance(1.2);
  two.advance(1.2);
  Simulation copy = one;
  for (Simulation* run : {&one, &two, &copy}) run->advance(0.3);
  World world = one.world();
  for (const BodyId body : world.bodies()) {
    EXPECT_EQ(one.pose(body), two.pose(body));
    EXPECT_EQ(one.pose(body), copy.pose(body));
    EXPECT_EQ(one.velocity(body), two.velocity(body));
  }
  for (const auto& [a, b] : world.pairs())
    EXPECT_GT(contact(world.shape(a), world.pose(a), world.shape(b), world.pose(b)).lower, -2e-3);
}

TEST(Rest, BodiesThatStartInsideEachOtherPartWithNoSpeed) {
  const Soup block = box_soup({-2, -2, -2}, {2, 2, 0});
  for (const Shape& ground :
       {halfspace({0, 0, 1}, 0), mesh(block.vertices, block.triangles, {.solid = true})}) {
    for (const Shape& shape : {box({0.4, 0.4, 0.4}), cube_mesh(0.4), sphere(0.2)}) {
      for (const double height : {0.1, -0.1, -0.5}) {
        Simulation run = weightless();
        run.add({.shape = ground, .fixed = true});
        const BodyId body = run.add({.shape = shape, .pose = Pose({0.3, 0.1, height})});
        run.advance(0.5);
        EXPECT_NEAR(shape.bounds(run.pose(body)).lo.z, 0, 2e-3) << height;
        EXPECT_EQ(run.energy().kinetic, 0);
      }
    }
  }
}

TEST(Settle, TwoSpheresPartInInverseProportionToTheirMasses) {
  Simulation run;
  const BodyId heavy = run.add({.shape = sphere(1), .mass = 3});
  const BodyId light = run.add({.shape = sphere(1), .pose = Pose({0, 1.2, 0}), .mass = 1});
  const Settling result = run.settle();
  EXPECT_TRUE(result.converged);
  EXPECT_LE(result.depth, 2e-6);
  EXPECT_TRUE(is_near(place_of(run, heavy), {0, -0.2, 0}, 2e-6));
  EXPECT_TRUE(is_near(place_of(run, light), {0, 1.8, 0}, 2e-6));
  EXPECT_EQ(run.time(), 0);
  EXPECT_EQ(run.energy().kinetic, 0);
}

TEST(Settle, PartsAJumbleAndSaysWhenThereIsNoRoom) {
  Simulation run;
  add_floor(run);
  Random random(2);
  for (int i = 0; i < 20; ++i)
    run.add({.shape = i % 2 == 0 ? box({1, 0.7, 0.5}) : sphere(0.4), .pose = random.pose(1)});
  EXPECT_TRUE(run.settle().converged);
  World world = run.world();
  for (const auto& [a, b] : world.pairs())
    EXPECT_GT(contact(world.shape(a), world.pose(a), world.shape(b), world.pose(b)).upper, -1e-6);

  Simulation cramped;
  add_floor(cramped);
  cramped.add({.shape = halfspace({0, 0, -1}, -1), .fixed = true});
  cramped.add({.shape = sphere(1)});
  const Settling result = cramped.settle({.max_rounds = 20});
  EXPECT_FALSE(result.converged);
  EXPECT_GE(result.depth, 0.5);
}

}  // namespace
}  // namespace abut::testing
