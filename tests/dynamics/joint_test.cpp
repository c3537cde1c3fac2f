#include "dynamics/scenes.hpp"
#include "support/random.hpp"

namespace abut::testing {
namespace {

BodyId add_post(Simulation& run) { return run.add({.name = "post", .fixed = true}); }

TEST(Joints, APendulumHasItsPeriodAtAWideSwing) {
  // T = 2π·√(I / m·g·d) / agm(1, cos(θ/2))
  const double swing = 2, inertia = 0.4 * 0.01 + 1;
  double a = 1, b = std::cos(swing / 2);
  for (int i = 0; i < 8; ++i) a = (a + std::exchange(b, std::sqrt(a * b))) / 2;
  const double period = 2 * pi * std::sqrt(inertia / gravity) / a;
  Simulation run;
  const Vec3 start{std::sin(swing), 0, -std::cos(swing)};
  const BodyId post = add_post(run),
               bob = run.add({.shape = sphere(0.1), .pose = Pose(start), .mass = 1});
  const JointId pivot = run.add_joint({.a = post, .b = bob, .anchor = Vec3{}, .axis = {0, 1, 0}});
  const double energy = total_energy(run);
  run.advance(5.25 * period);
  EXPECT_TRUE(is_near(place_of(run, bob), {0, 0, -1}, 1e-3));
  EXPECT_NEAR(run.joint_state(pivot).position, swing, 1e-3);
  EXPECT_NEAR(total_energy(run), energy, 1e-3);
  const double square = 2 * gravity * (1 - std::cos(swing)) / inertia;
  EXPECT_NEAR(run.joint_state(pivot).load.force.z, gravity + square, 0.05);
}

TEST(Joints, AHitOnOneLinkMovesTheFigureInTheSameStep) {
  // Two rods of mass 1 and length 1 lie in line, hinged. A blow J across the free end of one gives
  // the centres 5J/4 and -J/4, the spins 9J/2 and -3J/2, and that end 7J/2 (Routh).
  const double thin = 1e-4, third = 1.0 / 12;
  const std::array<double, 9> inertia{thin, 0, 0, 0, third, 0, 0, 0, third};
  Simulation run = weightless({.step = 1e-5});
  const Shape rod = box({1.1, 0.02, 0.02});
  const BodyId far =
      run.add({.shape = rod, .pose = Pose({-0.5, 0, 0}), .mass = 1, .inertia = inertia});
  const BodyId near =
      run.add({.shape = rod, .pose = Pose({0.5, 0, 0}), .mass = 1, .inertia = inertia});
  run.add_joint({.a = far, .b = near, .anchor = Vec3{}});
  const BodyId ball = run.add({.shape = sphere(0.04),
                               .pose = Pose({1, -0.05, 0}),
                               .velocity = {0, 3, 0},
                               .mass = 2,
                               .restitution = 1,
                               .friction = 0});
  run.step();
  const double blow = 2 * 3 / (0.5 + 3.5);
  EXPECT_NEAR(run.velocity(ball).y, 3 - blow / 2, 1e-6);
  EXPECT_NEAR(run.velocity(near).y, 1.25 * blow, 1e-6);
  EXPECT_NEAR(run.velocity(far).y, -0.25 * blow, 1e-6);
  EXPECT_NEAR(run.angular_velocity(near).z, 4.5 * blow, 1e-6);
  EXPECT_NEAR(run.angular_velocity(far).z, -1.5 * blow, 1e-6);
}

TEST(Joints, AMotorSpinsUpAtItsTorqueAndThenHoldsItsSpeed) {
  Simulation run;
  const BodyId post = add_post(run), wheel = run.add({.shape = cylinder(1, 0.2), .mass = 4});
  const JointId axle =
      run.add_joint({.a = post, .b = wheel, .motor = {.speed = 6, .max_force = 3}});
  run.advance(2);  // The inertia is 2.
  EXPECT_NEAR(run.joint_state(axle).speed, 3, 1e-9);
  EXPECT_NEAR(run.joint_state(axle).position, 3, 1e-6);
  EXPECT_TRUE(is_near(run.joint_state(axle).load.torque, {0, 0, 3}, 1e-6));
  run.advance(4);
  EXPECT_NEAR(run.joint_state(axle).speed, 6, 1e-9);
  EXPECT_NEAR(run.joint_state(axle).position, 12 + 12, 1e-4);
}

TEST(Joints, LimitsStopTheMotion) {
  Simulation run;
  const BodyId post = add_post(run);
  const auto hang = [&](Joint joint, double y) {
    joint.a = post;
    joint.b = run.add({.shape = sphere(0.1), .pose = Pose({1, y, 0}), .mass = 2});
    joint.anchor = Vec3{0, y, 0};
    return std::pair(run.add_joint(joint), joint.b);
  };
  const JointId arm = hang({.axis = {0, 1, 0}, .limits = JointLimits{-1, 0.5}}, 0).first;
  const JointId slide =
      hang({.type = JointType::prismatic, .limits = JointLimits{-0.7, 1}}, 1).first;
  const BodyId leaning = hang({.type = JointType::ball, .axis = {1, 0, 0}, .cone = 0.4}, 2).second;
  const BodyId welded = hang({.type = JointType::fixed}, 3).second;
  run.advance(2, [&] { EXPECT_LE(run.joint_state(arm).position, 0.5 + 1e-5); });
  EXPECT_NEAR(run.joint_state(arm).position, 0.5, 1e-5);
  EXPECT_NEAR(run.joint_state(arm).load.torque.y, -2 * gravity * std::cos(0.5), 1e-3);
  EXPECT_NEAR(run.joint_state(slide).position, -0.7, 1e-5);
  EXPECT_TRUE(is_near(place_of(run, leaning), {std::cos(0.4), 2, -std::sin(0.4)}, 1e-5));
  EXPECT_TRUE(is_near(place_of(run, welded), {1, 3, 0}, 1e-9));
}

TEST(Joints, SpringsSwingAsTheOscillatorDoes) {
  for (const JointType type : {JointType::prismatic, JointType::revolute, JointType::ball}) {
    for (const double damping : {0.0, 1.0}) {
      Simulation run = weightless();
      const BodyId post = add_post(run);
      const BodyId body = run.add({.shape = sphere(std::sqrt(2.5)), .mass = 2});  // Inertia 2.
      const JointId joint = run.add_joint(
          {.type = type, .a = post, .b = body, .axis = {1, 2, 2}, .spring = {50, damping, 0.4}});
      run.advance(2);
      const double decay = damping / 4, rate = std::sqrt(25 - decay * decay);
      const double left =
          std::exp(-2 * decay) * (std::cos(2 * rate) + decay / rate * std::sin(2 * rate));
      EXPECT_NEAR(run.joint_state(joint).position, 0.4 * (1 - left), 1e-3);
      if (damping == 0) {
        EXPECT_NEAR(total_energy(run), 50 * 0.16 / 2, 1e-5);
      }
    }
  }
}

TEST(Joints, AVeryStiffSpringIsStable) {
  Simulation run;
  const BodyId post = add_post(run), body = run.add({.shape = sphere(0.1), .mass = 1});
  const JointId joint = run.add_joint(
      {.type = JointType::prismatic, .a = post, .b = body, .spring = {1e9, 1e4, 0.1}});
  run.advance(1);
  EXPECT_NEAR(run.joint_state(joint).position, 0.1, 1e-5);
}

TEST(Joints, AFreeFigureKeepsItsMomentumAndEnergy) {
  Random random(4);
  Simulation run = weightless();
  std::vector<BodyId> links;
  for (int i = 0; i < 9; ++i) {
    links.push_back(run.add({.shape = box({0.5, 0.3, 0.2}),
                             .pose = random.pose(0.6),
                             .velocity = random.point(2),
                             .angular_velocity = random.point(2),
                             .mask = 0}));
    if (i == 0) continue;
    run.add_joint({.type = static_cast<JointType>(i % 4),
                   .a = links[random.below(i)],
                   .b = links[i],
                   .anchor = random.point(0.5),
                   .axis = random.direction()});
  }
  const Momentum before = run.momentum();
  run.step();  // It takes away what the joints forbid.
  const double energy = run.energy().kinetic;
  run.advance(3);
  EXPECT_TRUE(is_near(run.momentum().linear, before.linear, 1e-9));
  EXPECT_TRUE(is_near(run.momentum().angular, before.angular, 1e-6));
  EXPECT_NEAR(run.energy().kinetic / energy, 1, 1e-3);
}

TEST(Joints, ALightChainCarriesAHeavyBallWithoutStretching) {
  Simulation run;
  std::vector<BodyId> links{add_post(run)};
  for (int i = 0; i <= 12; ++i) {
    links.push_back(run.add({.shape = i < 12 ? box({0.2, 0.04, 0.04}) : sphere(0.1),
                             .pose = Pose({0.2 * i + 0.1, 0, 0}),
                             .mass = i < 12 ? 0.1 : 100,
                             .mask = 0}));
    run.add_joint(
        {.type = JointType::ball, .a = links[i], .b = links[i + 1], .anchor = Vec3{0.2 * i, 0, 0}});
  }
  run.advance(1.5, [&] {
    for (int i = 1; i <= 12; ++i)
      ASSERT_TRUE(is_near(run.pose(links[i]).apply({0.1, 0, 0}),
                          run.pose(links[i + 1]).apply({-0.1, 0, 0}), 1e-4));
  });
  EXPECT_NEAR(total_energy(run) / (100 * gravity * 2.5), 0, 0.01);
}

TEST(Joints, AParallelogramOfFourBarsStaysOne) {
  Simulation run;
  const BodyId post = add_post(run);
  const BodyId beam =
      run.add({.shape = box({1, 0.1, 0.1}), .pose = Pose({0, 0, -1}), .velocity = {2, 0, 0}});
  for (const double x : {-0.5, 0.5}) {
    const BodyId bar = run.add({.shape = box({0.1, 0.1, 1}), .pose = Pose({x, 0, -0.5})});
    run.add_joint({.a = post, .b = bar, .anchor = Vec3{x, 0, 0}, .axis = {0, 1, 0}});
    run.add_joint({.a = bar, .b = beam, .anchor = Vec3{x, 0, -1}, .axis = {0, 1, 0}});
  }
  run.step();
  const double energy = total_energy(run);
  run.advance(3);
  EXPECT_NEAR(length(place_of(run, beam)), 1, 1e-6);
  EXPECT_TRUE(is_near(run.angular_velocity(beam), {}, 1e-6));
  EXPECT_NEAR(total_energy(run), energy, 0.01);
}

TEST(Joints, ALinkThatIsMovedTakesItsFigureAlong) {
  Simulation run = weightless();
  const BodyId a = run.add({.shape = sphere(0.3)}),
               b = run.add({.shape = sphere(0.3), .pose = Pose({1, 0, 0})});
  run.add_joint({.type = JointType::fixed, .a = a, .b = b});
  run.set_pose(b, Pose({3, 0, 0}));
  run.step();
  EXPECT_TRUE(is_near(place_of(run, a), {1, 0, 0}, 1e-6));
  EXPECT_TRUE(is_near(place_of(run, b), {2, 0, 0}, 1e-6));
  EXPECT_NEAR(run.energy().kinetic, 0, 1e-12);
}

TEST(Joints, ABridgeThatStartsStraightCarriesABallAndGainsNoEnergy) {
  for (const double heading : {0.0, 0.4}) {
    for (const int planks : {4, 20}) {
      const Pose turned = Pose::from_rpy({}, {0, 0, heading});
      const auto at = [&](double x, double z = 0) { return turned.apply({x / 2, 0, z}); };
      Simulation run;
      const BodyId banks = run.add({.fixed = true});
      BodyId last = banks;
      for (int i = 0; i <= planks; ++i) {
        const BodyId next = i == planks ? banks
                                        : run.add({.shape = box({0.45, 1, 0.05}),
                                                   .pose = Pose(at(i + 0.5), turned.quat()),
                                                   .mass = 5});
        run.add_joint({.a = last, .b = next, .anchor = at(i), .axis = turned.apply({0, 1, 0})});
        last = next;
      }
      const BodyId ball =
          run.add({.shape = sphere(0.2), .pose = Pose(at(planks / 2.0 - 0.4, 1)), .mass = 20});
      const double start = total_energy(run);
      double most = start;
      run.advance(1.5, [&] { most = std::max(most, total_energy(run)); });
      EXPECT_LT(most - start, 0.01);
      // It lies on the planks, which sag by less than a twentieth of their span.
      EXPECT_LT(place_of(run, ball).z, 0.225);
      EXPECT_GT(place_of(run, ball).z, 0.225 - planks / 2.0 / 20);
    }
  }
}

TEST(Joints, ALightStrutAtTheRootOfAHeavyBoomDoesNotGiveWay) {
  Simulation run({.sleeping = false});
  const BodyId wall = run.add({.fixed = true});
  const BodyId boom = run.add({.shape = box({6, 0.3, 0.3}), .pose = Pose({3, 0, 0}), .mass = 2000});
  const BodyId strut =
      run.add({.shape = box({0.05, 0.05, 0.5}), .pose = Pose({0.1, 0, -0.25}), .mass = 0.5});
  const auto pin = [&](BodyId a, BodyId b, Vec3 anchor) {
    return run.add_joint({.a = a, .b = b, .anchor = anchor, .axis = {0, 1, 0}});
  };
  pin(wall, boom, {});
  const JointId top = pin(strut, boom, {0.1, 0, 0});
  pin(wall, strut, {0.1, 0, -0.5});
  run.advance(1);
  EXPECT_TRUE(is_near(place_of(run, boom), {3, 0, 0}, 1e-9));
  EXPECT_NEAR(run.joint_state(top).load.force.z, 2000 * gravity * 3 / 0.1, 1);  // The lever's law.
}

TEST(Joints, APendulumThatStartsToFallSlowlyDoesNotSleep) {
  // Its lean grows as cosh(t·√(m·g·l / I)), and for a second it moves less than sleep allows.
  Simulation run;
  const double lean = 1e-6;
  const BodyId bob = run.add({.shape = sphere(0.5), .pose = Pose({lean, 0, 1}), .mass = 1});
  run.add_joint({.a = run.add({.fixed = true}), .b = bob, .anchor = Vec3{}, .axis = {0, 1, 0}});
  run.advance(3);
  EXPECT_NEAR(place_of(run, bob).x / lean / std::cosh(3 * std::sqrt(gravity / 1.1)), 1, 1e-3);
}

}  // namespace
}  // namespace abut::testing
