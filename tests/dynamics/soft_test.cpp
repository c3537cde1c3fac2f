#include "dynamics/scenes.hpp"

namespace abut::testing {
namespace {

TEST(Spring, ContactTimeAndRebound) {
  // A quarter of a period going in, and a quarter of the weaker spring's coming out.
  for (const double e : {1.0, 0.5}) {
    Simulation run = weightless({.response = Response::spring, .stiffness = 3e4});
    const BodyId a =
        run.add({.shape = sphere(0.5), .velocity = {2, 0, 0}, .mass = 3, .restitution = e});
    const BodyId b = run.add({.shape = sphere(0.5), .pose = Pose({1.3, 0, 0}), .mass = 1});
    const std::vector<ContactEvent> events = events_over(run, 0.4);
    const double rate = std::sqrt(3e4 / 0.75);
    ASSERT_EQ(events.size(), 2U);
    EXPECT_NEAR((events[1].time - events[0].time) * rate, pi / 2 * (1 + 1 / e), 0.15);
    EXPECT_NEAR(run.velocity(b).x - run.velocity(a).x, 2 * e, 0.01);
    EXPECT_TRUE(is_near(run.momentum().linear, {6, 0, 0}, 1e-12));
  }
}

TEST(Spring, CarriesAWeightAtItsOwnDepth) {
  Simulation run({.response = Response::spring, .stiffness = 2e4, .sleeping = false});
  add_floor(run);
  const BodyId ball = run.add({.shape = sphere(0.5), .pose = Pose({0, 0, 0.6}), .mass = 2});
  const BodyId cube = run.add({.shape = box({1, 1, 1}), .pose = Pose({3, 0, 0.5}), .mass = 2});
  run.advance(10);
  EXPECT_NEAR(0.5 - place_of(run, ball).z, 2 * gravity / 2e4, 2e-5);
  EXPECT_NEAR(0.5 - place_of(run, cube).z, 2 * gravity / 2e4 / 4, 2e-5);
}

TEST(Spring, AStiffOneDoesNotBlowUpAndOneTooStiffIsRefused) {
  const auto hit = [](double stiffness) {
    Simulation run = weightless({.response = Response::spring, .stiffness = stiffness});
    add_floor(run);
    const BodyId ball = run.add({.name = "pea",
                                 .shape = sphere(0.5),
                                 .pose = Pose({0, 0, 1}),
                                 .velocity = {0, 0, -300},
                                 .mass = 1,
                                 .restitution = 1});
    run.advance(0.02);
    return run.velocity(ball).z;
  };
  EXPECT_NEAR(hit(1e10), 300, 1);
  EXPECT_TRUE(fails_with("body \"pea\" at 0.00166", [&] { hit(1e20); }));
}

double depth_under_weight(const Shape& shape, const PenaltyOptions& penalty) {
  Simulation run({.response = Response::penalty, .penalty = penalty, .sleeping = false});
  add_floor(run);
  const BodyId body = run.add({.shape = shape, .pose = Pose({0, 0, 0.55}), .mass = 10});
  run.advance(6);
  EXPECT_NEAR(run.contact_wrench(body).force.z, 10 * gravity, 0.1);
  return 0.5 - place_of(run, body).z;
}

TEST(Penalty, CarriesAWeightWhereAlphaTimesTheOverlapEqualsIt) {
  const double weight = 10 * gravity;
  EXPECT_NEAR(depth_under_weight(box({2, 1, 1}), {.alpha = 5e3, .beta = 200}), weight / 5e3 / 2,
              1e-5);
  const double d = depth_under_weight(sphere(0.5), {.alpha = 1e5, .beta = 200});
  EXPECT_NEAR(1e5 * pi * d * d * (1.5 - d) / 3, weight, 0.1);  // The volume of a cap.
  for (const Shape& shape : {sphere(0.5), box({1, 1, 1})})
    EXPECT_NEAR(depth_under_weight(shape, {PenaltyMeasure::depth, 1e4, 200}), weight / 1e4, 1e-5);
}

TEST(Penalty, DampsTheApproachAloneAndKeepsMomentum) {
  // Going in is a damped swing to rest at depth v/ω·exp(-ζ·acos ζ/√(1 - ζ²)). Coming out is free.
  const double zeta = 0.3, rate = 100;
  Simulation run = weightless({.step = 1e-3,
                               .response = Response::penalty,
                               .penalty = {PenaltyMeasure::depth, rate * rate, 2 * zeta * rate}});
  const BodyId a = run.add({.shape = sphere(0.5), .velocity = {2, 0, 0}, .mass = 2});
  const BodyId b = run.add({.shape = sphere(0.5), .pose = Pose({1.1, 0, 0}), .mass = 2});
  run.advance(0.3);
  EXPECT_NEAR(run.velocity(b).x - run.velocity(a).x,
              2 * std::exp(-zeta * std::acos(zeta) / std::sqrt(1 - zeta * zeta)), 0.02);
  EXPECT_TRUE(is_near(run.momentum().linear, {4, 0, 0}, 1e-12));
}

TEST(Penalty, SlidingMeetsViscousFriction) {
  Simulation run({.response = Response::penalty, .penalty = {.alpha = 1e4, .beta = 2}});
  add_floor(run);
  const BodyId slab = run.add({.shape = box({2, 2, 0.2}),
                               .pose = Pose({0, 0, 0.1 - gravity / 1e4}),
                               .velocity = {1, 0, 0},
                               .mass = 4});
  run.advance(1);
  EXPECT_NEAR(run.velocity(slab).x, std::exp(-2.0 / 4), 0.02);
}

TEST(Penalty, HoldsAFlatShapeThatSharesNoVolume) {
  Simulation run({.response = Response::penalty});
  add_floor(run);
  const BodyId card = run.add({.shape = box({1, 1, 0}), .pose = Pose({0, 0, 0.01})});
  run.advance(0.5);
  EXPECT_NEAR(place_of(run, card).z, 0, 1e-3);
}

TEST(Soft, TheDefaultsHoldAStack) {
  for (const Response response : {Response::spring, Response::penalty}) {
    Simulation run({.response = response});
    add_floor(run);
    BodyId top{};
    for (int i = 0; i < 3; ++i)
      top = run.add({.shape = box({0.5, 0.5, 0.5}), .pose = Pose({0.02 * i, 0, 0.3 + 0.55 * i})});
    run.advance(1.5);
    EXPECT_TRUE(is_near(place_of(run, top), {0.04, 0, 1.25}, 0.01));
  }
}

TEST(Soft, TheDefaultsCarryAGrainAsTheyDoAFootball) {
  // A ball sinks by g/rate², and the square of the rate grows as the ball shrinks.
  for (const auto& [response, rate] :
       {std::pair(Response::spring, 500.0), std::pair(Response::penalty, 300.0)}) {
    for (const double radius : {0.02, 0.0005}) {
      Simulation run({.response = response, .penalty = {PenaltyMeasure::depth}, .sleeping = false});
      add_floor(run);
      const BodyId ball = run.add({.shape = sphere(radius), .pose = Pose({0, 0, radius})});
      run.advance(10 * std::sqrt(radius));
      EXPECT_NEAR((1 - place_of(run, ball).z / radius) * rate * rate / 200, 1, 0.05);
    }
  }
}

}  // namespace
}  // namespace abut::testing
