// Small robots against closed forms.

#include <gtest/gtest.h>

#include <numbers>

#include "abut/abut.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"
#include "support/models.hpp"
#include "support/soups.hpp"

namespace abut::testing {
namespace {

using Joints = std::vector<double>;
constexpr double quarter_turn = std::numbers::pi / 2;

RobotJoint hinge_at(const std::string& name, const std::string& parent, const std::string& child,
                    Vec3 place) {
  return {name, RobotJointType::revolute, parent, child, place, {0, 0, 1}};
}

// In the plane z = 0: two bars of length 1, a ball of radius 0.1 at the tip, and one of 0.2 at the
// root.
RobotDescription planar_arm() {
  const Part bar{capsule(0.05, 0.4), Pose::from_rpy({0.5, 0, 0}, {0, quarter_turn, 0})};
  return {.links = {{"base", {{sphere(0.2)}}},
                    {"upper", {bar}},
                    {"fore", {bar}},
                    {"tip", {{sphere(0.1)}}}},
          .joints = {hinge_at("shoulder", "base", "upper", {}),
                     hinge_at("elbow", "upper", "fore", {1, 0, 0}),
                     {"wrist", RobotJointType::fixed, "fore", "tip", Vec3{1, 0, 0}}}};
}

TEST(Robot, PlacesItsLinksAndFollowsMimics) {
  RobotDescription description = planar_arm();
  description.links.push_back({"nail"});
  description.joints.push_back({"slide", RobotJointType::prismatic, "tip", "nail", {}, {0, 0, -5}});
  description.joints[3].mimic = {"elbow", 2, 0.5};
  description.joints[1].mimic = {"shoulder", -2, 0.1};
  const Robot robot(description);
  ASSERT_EQ(robot.variables().size(), 1U);
  const std::vector<Pose> poses = robot.link_poses(Joints{0.3}, Vec3{0, 0, 7});
  EXPECT_TRUE(is_near(poses[robot.link_index("nail")].xyz(),
                      {std::cos(0.3) + std::cos(-0.2), std::sin(0.3) + std::sin(-0.2), 7.5}));
}

TEST(Robot, TurnsByAnyAngleAsTheCLibraryDoes) {
  const Robot robot(planar_arm());
  Random random(1);
  on_every_target([&] {
    for (int i = 0; i < 2000; ++i) {
      const double angle =
          i < 40 ? (i - 20) * quarter_turn / 2 : random.real(-1, 1) * std::pow(10, i % 12 - 3);
      ASSERT_TRUE(is_near(robot.link_poses(Joints{angle, 0})[2].xyz(),
                          {std::cos(angle), std::sin(angle), 0}, 5e-16))
          << angle;
    }
  });
}

TEST(Robot, ChecksAllPairsButThoseJoinedRigidOrDisabled) {
  RobotDescription description = planar_arm();
  EXPECT_EQ(Robot(description).checked_pairs(),
            (std::vector<NamePair>{{"base", "fore"}, {"base", "tip"}, {"upper", "tip"}}));
  description.disabled = {{"tip", "base"}};
  EXPECT_EQ(Robot(description).checked_pairs().size(), 2U);
}

TEST(Robot, NamesWhatIsWrongWithItsDescription) {
  const auto refuses = [](std::string_view words, auto spoil) {
    RobotDescription description = planar_arm();
    spoil(description);
    return fails_with(words, [&] { return Robot(description); });
  };
  EXPECT_TRUE(refuses("\"elbow\" has a zero axis", [](auto& d) { d.joints[1].axis = {}; }));
  EXPECT_TRUE(refuses("unknown link \"hand\"", [](auto& d) { d.joints[1].child = "hand"; }));
  EXPECT_TRUE(refuses("two links are named \"tip\"", [](auto& d) { d.links.push_back({"tip"}); }));
  EXPECT_TRUE(refuses("both roots", [](auto& d) { d.links.push_back({"stray"}); }));
  EXPECT_TRUE(refuses("\"tie\" closes a loop",
                      [](auto& d) { d.joints.push_back(hinge_at("tie", "tip", "upper", {})); }));
  EXPECT_TRUE(refuses("closes a loop",
                      [](auto& d) { d.joints.push_back(hinge_at("tie", "tip", "base", {})); }));
  EXPECT_TRUE(refuses("closes a loop", [](auto& d) { d.joints[0].parent = "tip"; }));
  EXPECT_TRUE(refuses("mimics itself", [](auto& d) { d.joints[0].mimic = {"shoulder"}; }));
  EXPECT_TRUE(refuses("which is fixed", [](auto& d) { d.joints[0].mimic = {"wrist"}; }));
  EXPECT_TRUE(refuses("no link \"leg\"", [](auto& d) { d.disabled = {{"leg", "tip"}}; }));
  EXPECT_TRUE(
      refuses("no end", [](auto& d) { d.links[0].collision = {{halfspace({0, 0, 1}, 0)}}; }));
}

// The tip is 2 cos(elbow / 2) from the root.
TEST(RobotChecker, GivesClearancesWithTheirPairsAndPoints) {
  RobotChecker checker{Robot(planar_arm())};
  checker.set_ignored({"tip", "upper"}, true);
  const Clearance folded = checker.clearance(Joints{0.4, 2.8});
  EXPECT_NEAR(folded.distance.distance, 2 * std::cos(1.4) - 0.3, 1e-12);
  EXPECT_EQ(folded.pair, (NamePair{"base", "tip"}));
  EXPECT_TRUE(is_near(folded.distance.point_a, Vec3{std::cos(1.8), std::sin(1.8), 0} * 0.2));
  EXPECT_EQ(checker.clearance(Joints{0, 0}, Scope::scene).distance.distance, HUGE_VAL);

  checker.add_obstacle("wall", halfspace({-1, 0, 0}, -3));
  checker.set_base(Vec3{0.85, 0, 0});
  EXPECT_NEAR(checker.clearance(Joints{0, 0}).distance.distance, 0.05, 1e-12);
  EXPECT_FALSE(checker.collides(Joints{0, 0}));
  const RobotChecker before = checker;
  checker.set_padding({.scene = 0.06});
  EXPECT_EQ(checker.collisions(Joints{0, 0}), (std::vector<NamePair>{{"tip", "wall"}}));
  EXPECT_FALSE(checker.collides(Joints{0, 0}, Scope::self));
  checker.move_obstacle("wall", Vec3{0.02, 0, 0});
  EXPECT_FALSE(checker.collides(Joints{0, 0}));
  checker.remove_obstacle("wall");
  EXPECT_NEAR(before.clearance(Joints{0, 0}).distance.distance, 0.05, 1e-12);
}

TEST(RobotChecker, CarriesAttachedObjects) {
  RobotChecker checker{Robot(planar_arm())};
  checker.add_obstacle("post", cylinder(0.1, 1), Vec3{2, 1, 0});
  checker.attach({"pole", box({0.1, 1.6, 0.1}), "tip"});
  EXPECT_EQ(checker.clearance(Joints{0, 0}).pair, (NamePair{"pole", "post"}));
  EXPECT_NEAR(checker.clearance(Joints{0, 0}).distance.distance, 0.1, 1e-12);
  const Joints folded{0, 2.6};
  EXPECT_EQ(checker.collisions(folded), (std::vector<NamePair>{{"base", "pole"}}));
  checker.detach("pole");
  checker.attach({"pole", box({0.1, 1.6, 0.1}), "tip", {}, {"base"}});
  EXPECT_FALSE(checker.collides(folded));
  EXPECT_TRUE(
      fails_with("already named \"tip\"", [&] { checker.attach({"tip", sphere(1), "tip"}); }));
  EXPECT_TRUE(fails_with("no link \"hand\"", [&] { checker.attach({"cup", sphere(1), "hand"}); }));
  EXPECT_TRUE(fails_with("no attached object", [&] { checker.detach("cup"); }));
}

TEST(RobotChecker, RefusesBadValuesAndNames) {
  RobotChecker checker{Robot(planar_arm())};
  EXPECT_TRUE(fails_with("must have 2 values, not 1", [&] { checker.collides(Joints{0}); }));
  EXPECT_TRUE(fails_with("\"elbow\"", [&] { checker.check_move(Joints{0, 0}, Joints{0, NAN}); }));
  EXPECT_TRUE(fails_with("rows[1]", [&] { checker.clearance_batch(Joints{0, 0, HUGE_VAL, 0}); }));
  EXPECT_TRUE(fails_with("no multiple", [&] { checker.check_path(Joints{0, 0, 0}); }));
  EXPECT_TRUE(fails_with("\"floor\"", [&] { checker.set_ignored({"base", "floor"}, true); }));
  EXPECT_TRUE(fails_with("padding.self", [&] { checker.set_padding({0, -1}); }));
}

// The tip's centre is 2 sin(shoulder) from the line y = 0.
TEST(RobotMoves, StopAtTheFirstContact) {
  RobotChecker checker{Robot(planar_arm())};
  checker.add_obstacle("film", mesh({{-9, 1.1, -9}, {9, 1.1, -9}, {0, 1.1, 9}}, {{0, 1, 2}}));
  const MoveCheck swing = checker.check_move(Joints{0, 0}, Joints{3, 0}, {.tolerance = 1e-9});
  const double time = std::asin(0.5) / 3;
  EXPECT_TRUE(!swing.clear && swing.converged && swing.time <= time && swing.time > time - 1e-9);
  EXPECT_EQ(swing.pair, (NamePair{"tip", "film"}));
  EXPECT_TRUE(is_near(swing.point, {std::sqrt(3), 1.1, 0}, 1e-8));
  EXPECT_EQ(checker.check_move(Joints{std::asin(0.55), 0}, Joints{0, 0}).time, 0);
  EXPECT_TRUE(checker.check_move(Joints{0, 0}, Joints{0, 0}).clear);
  EXPECT_TRUE(checker.check_move(Joints{0, 0}, Joints{3, 0}, {Scope::self}).clear);

  checker.set_padding({.self = 0.1});
  checker.set_ignored({"upper", "tip"}, true);
  const MoveCheck fold = checker.check_move(Joints{0, 0}, Joints{0, -100});
  EXPECT_NEAR(fold.time * 100, 2 * std::acos(0.2), 1e-5);
  EXPECT_EQ(fold.pair, (NamePair{"base", "tip"}));
}

TEST(RobotMoves, TellAGrazeFromAMiss) {
  for (const double gap : {1e-5, -1e-9}) {
    for (const Shape& pin : {sphere(0), torus(1e-3, 0)}) {
      RobotChecker checker{Robot(planar_arm())};
      checker.add_obstacle("pin", pin, Vec3{0, 2.1 + pin.bounds().hi.y + gap, 0});
      const MoveCheck swing = checker.check_move(Joints{-30, 0}, Joints{30, 0});
      EXPECT_TRUE(swing.converged);
      EXPECT_EQ(swing.clear, gap > 0);
    }
    RobotChecker checker{Robot(planar_arm())};
    checker.add_obstacle("table", box({9, 9, 1}), Vec3{0, 0, -0.6 - gap});
    checker.set_ignored({"table", "base"}, true);
    EXPECT_EQ(checker.check_move(Joints{0, 0}, Joints{6, 2}).clear, gap > 0);
  }
}

TEST(RobotMoves, PutAPegThroughAHole) {
  RobotChecker checker{
      Robot({.links = {{"frame"}, {"peg", {{cylinder(0.499, 1)}}}},
             .joints = {{"feed", RobotJointType::prismatic, "frame", "peg", {}, {0, 0, 1}}}})};
  checker.add_obstacle("block", drilled_block());
  EXPECT_TRUE(checker.check_move(Joints{2}, Joints{-2}).clear);
  checker.set_base(Vec3{0.01, 0, 0});
  EXPECT_NEAR(checker.check_move(Joints{2}, Joints{-2}).time, 0.25, 1e-6);
}

// A ball slides along x, and passes 0.001 from a box.
TEST(RobotMoves, AreNotBluntedByHugeLimitsOrFarObstacles) {
  for (const double limit : {1.0, 999'999.0, 1e16}) {
    RobotChecker checker{Robot(
        {.links = {{"rail"}, {"cart", {{sphere(0.1)}}}},
         .joints = {
             {"x", RobotJointType::prismatic, "rail", "cart", {}, {1, 0, 0}, -limit, limit}}})};
    checker.add_obstacle("crate", box({1, 1, 1}), Vec3{0, 0.601, 0});
    checker.add_obstacle("parked", sphere(1), Vec3{0, 0, 1e13});
    EXPECT_TRUE(checker.check_move(Joints{-1}, Joints{1}).clear);
    checker.add_obstacle("wall", halfspace({-1, 0, 0}, -0.6));
    const MoveCheck move = checker.check_move(Joints{-1}, Joints{1});
    EXPECT_TRUE(move.converged && move.time <= 0.75 && move.time > 0.75 - 1e-7) << move.time;
  }
}

// The tip's centre is at (2, 0, 0), and each sheet is in its own plane x = 0.
TEST(RobotChecker, KeepsCopiesOfOneMeshApart) {
  RobotChecker checker{Robot(planar_arm())};
  const auto clearance = [&] {
    return checker.clearance(Joints{0, 0}, Scope::scene).distance.distance;
  };
  const auto sheet = [](double x) {
    return mesh({{x, -1, -1}, {x, 1, -1}, {x, 0, 1}}, {{0, 1, 2}});
  };
  const Shape shared = sheet(0);
  checker.add_obstacle("near", shared, Vec3{3, 0, 0});
  checker.add_obstacle("far", compound({{shared, Vec3{5, 0, 0}}, {shared, Vec3{4, 0, 0}}}));
  EXPECT_NEAR(clearance(), 0.9, 1e-12);
  checker.remove_obstacle("near");
  EXPECT_NEAR(clearance(), 1.9, 1e-12);
  // A new mesh may take the address of one that has gone.
  for (const double x : {3.5, 2.5, 3.0}) {
    checker.add_obstacle("passing", sheet(x));
    EXPECT_NEAR(clearance(), x - 2.1, 1e-12);
    checker.remove_obstacle("passing");
  }
}

TEST(RobotMoves, OfAFreeBodyMeetTheNearestObstacle) {
  RobotChecker checker{Robot(planar_arm())};
  checker.add_obstacle("far", box({1, 1, 1}), Vec3{8, 0, 0});
  checker.add_obstacle("near", box({1, 1, 1}), Vec3{4, 0, 0});
  checker.set_padding({.scene = 0.25});
  const MoveCheck flight = checker.check_flight({sphere(0.25), {}, Vec3{10, 0, 0}});
  EXPECT_TRUE(!flight.clear && flight.converged && flight.pair[1] == "near");
  EXPECT_NEAR(flight.time, 0.3, 1e-12);
  EXPECT_TRUE(checker.check_flight({sphere(0.25), {}, Vec3{10, 10, 0}}).clear);
  EXPECT_TRUE(checker.collides(sphere(0.25), Vec3{3.01, 0, 0}));
  EXPECT_FALSE(checker.collides(sphere(0.25), Vec3{2.99, 0, 0}));
}

TEST(RobotChecker, AllocatesNothingOnRepeatedChecks) {
  RobotChecker checker{Robot(planar_arm())};
  checker.add_obstacle("post", cylinder(0.1, 1), Vec3{2, 0, 0});
  const Joints values{0, 0};
  EXPECT_TRUE(checker.collides(values));
  EXPECT_EQ(allocations_in([&] { checker.collides(values); }), 0U);
}

}  // namespace
}  // namespace abut::testing
