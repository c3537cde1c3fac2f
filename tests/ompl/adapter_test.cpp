#include <gtest/gtest.h>
#include <ompl/base/ScopedState.h>

#include <random>

#include "abut/ompl.hpp"

namespace abut {
namespace {

using State = ompl::base::ScopedState<>;
using LastValid = std::pair<ompl::base::State*, double>;
constexpr double pi = std::numbers::pi;

// A ball of radius 0.1 at 1 from the axis of a continuous joint.
RobotDescription boom() {
  return {.links = {{"base"}, {"boom", {{sphere(0.1), Vec3{1, 0, 0}}}}},
          .joints = {{"swing", RobotJointType::revolute, "base", "boom", {}, {0, 0, 1}}}};
}

// Another such ball stands a quarter turn on. Balls at an angle a are 2 sin(a / 2) - 0.2 apart.
RobotChecker boom_and_post() {
  RobotChecker checker{Robot(boom())};
  checker.add_obstacle("post", sphere(0.1), Vec3{0, 1, 0});
  return checker;
}
double first_contact() { return pi / 2 - 2 * std::asin(0.1); }

State state_at(const ompl::base::SpaceInformationPtr& info, const std::vector<double>& values) {
  State state(info);
  state = values;
  return state;
}

ompl::base::SpaceInformationPtr flying(const RobotChecker& checker, const Shape& body) {
  return space_information(flight_space({{-9, -9, -9}, {9, 9, 9}}), checker, {.body = body});
}

TEST(Ompl, JointSpaceHasTheNamesAndLimits) {
  RobotDescription description = boom();
  description.links.insert(description.links.end(), {{"tip"}, {"cap"}});
  description.joints.push_back({"out", RobotJointType::prismatic, "boom", "tip", {}, {1}, -1, 3});
  description.joints.push_back({"held", RobotJointType::revolute, "tip", "cap", {}, {1}, 2, 2});
  const Robot robot(description);
  const auto space = joint_space(robot);
  EXPECT_EQ(space->getDimensionName(1), "out");
  EXPECT_EQ(space->getBounds().low, (std::vector{-2 * pi, -1.0, 2.0}));
  EXPECT_EQ(space->getBounds().high, (std::vector{2 * pi, 3.0, 2.0}));
  EXPECT_TRUE(space_information(space, RobotChecker(robot))->isSetup());

  EXPECT_THROW(space_information(space, boom_and_post()), Error);
  EXPECT_THROW(space_information(space, RobotChecker(robot), {.body = sphere(1)}), Error);
  description.joints[0].type = RobotJointType::prismatic;
  EXPECT_THROW(joint_space(Robot(description)), Error);
}

TEST(Ompl, ClearanceIsTheGapBeyondThePadding) {
  RobotChecker checker = boom_and_post();
  checker.add_obstacle("far", sphere(0.1), Vec3{0, 0, 5});
  checker.set_padding({.scene = 0.05});
  const auto arm = space_information(joint_space(checker.robot()), checker);
  const auto ball = flying(checker, sphere(0.1));
  for (const double angle : {0.0, 1.0, first_contact() - 0.01, pi / 2}) {
    const double gap = std::max(2 * std::sin((pi / 2 - angle) / 2) - 0.25, 0.0);
    for (const auto& info : {arm, ball}) {
      const State state = state_at(
          info, info == arm ? std::vector{angle}
                            : std::vector<double>{std::cos(angle), std::sin(angle), 0, 0, 0, 0, 1});
      double clearance = -1;
      EXPECT_EQ(info->getStateValidityChecker()->isValid(state.get(), clearance), gap > 0);
      EXPECT_NEAR(clearance, gap, 1e-6);
    }
  }
}

TEST(Ompl, BlockedMotionStopsAtAStateThatCanBeLeft) {
  const RobotChecker checker = boom_and_post();
  const auto info = space_information(joint_space(checker.robot()), checker);
  const State start = state_at(info, {0}), beyond = state_at(info, {3});
  State stop = state_at(info, {-1});
  LastValid last{stop.get(), -1};
  EXPECT_TRUE(info->checkMotion(start.get(), state_at(info, {-3}).get(), last));
  EXPECT_EQ(stop[0], -1);
  EXPECT_EQ(last.second, -1);

  EXPECT_FALSE(info->checkMotion(start.get(), beyond.get()));
  for (const bool shares_the_start : {false, true}) {
    stop[0] = shares_the_start ? 0 : 3;
    EXPECT_FALSE(shares_the_start ? info->checkMotion(stop.get(), beyond.get(), last)
                                  : info->checkMotion(start.get(), stop.get(), last));
    EXPECT_DOUBLE_EQ(stop[0], 3 * last.second);
    EXPECT_LT(stop[0], first_contact());
    EXPECT_GT(stop[0], 0.98 * first_contact());
    EXPECT_TRUE(info->checkMotion(stop.get(), start.get()));
  }
  EXPECT_EQ(info->getMotionValidator()->getValidMotionCount(), 3U);
  EXPECT_EQ(info->getMotionValidator()->getInvalidMotionCount(), 3U);
}

TEST(Ompl, HalfTurnGoesTheWayThatOmplTakesIt) {
  const auto info = flying(boom_and_post(), compound({{sphere(0.1), Vec3{1, 0, 0}}}));
  const State start = state_at(info, {0, 0, 0, 0, 0, 0, 1});
  for (const double sign : {1.0, -1.0}) {
    const State end = state_at(info, {0, 0, 0, 0, 0, sign, 0});
    State middle(info);
    info->getStateSpace()->interpolate(start.get(), end.get(), 0.5, middle.get());
    EXPECT_EQ(info->isValid(middle.get()), sign < 0);
    LastValid last{nullptr, 0.99 * first_contact() / pi};
    EXPECT_EQ(info->checkMotion(start.get(), end.get(), last), sign < 0);
    EXPECT_NEAR(last.second, 0.99 * first_contact() / pi, 1e-4);
  }
}

TEST(Ompl, FlightIsTheMotionThatOmplInterpolates) {
  // A pinhead is put where OMPL has a small ball at some time, far from the body's origin.
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  const Vec3 offset{1, 2, 3};
  const auto space = flight_space({{-9, -9, -9}, {9, 9, 9}});
  for (int round = 1; round < 40; ++round) {
    State from(space), to(space), passed(space);
    for (State* end : {&from, &to}) {
      for (unsigned i = 0; i < 7; ++i) (*end)[i] = normal(random);
      end->enforceBounds();
    }
    const double time = round / 40.0;
    space->interpolate(from.get(), to.get(), time, passed.get());
    RobotChecker checker{Robot(boom())};
    checker.add_obstacle("pinhead", sphere(1e-4), pose_of(passed.get()).apply(offset));
    const auto info = space_information(space, checker, {compound({{sphere(1e-4), offset}})});
    EXPECT_FALSE(info->checkMotion(from.get(), to.get())) << round;
    LastValid last{passed.get(), -1};
    EXPECT_FALSE(info->checkMotion(from.get(), to.get(), last)) << round;
    EXPECT_NEAR(last.second, 0.99 * time, 1e-3) << round;
    EXPECT_TRUE(info->isValid(passed.get())) << round;
  }
}

}  // namespace
}  // namespace abut
