// Poses along a motion, and the times at which two animations touch.

#include <gtest/gtest.h>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/motions.hpp"

namespace abut::testing {
namespace {

bool is_near_pose(const Pose& got, const Pose& wanted) {
  return std::ranges::all_of(std::array{Vec3{}, Vec3{1, 0, 0}, Vec3{0, 1, 0}}, [&](Vec3 p) -> bool {
    return is_near(got.apply(p), wanted.apply(p));
  });
}

void expect_intervals(const std::vector<ContactInterval>& found,
                      const std::vector<std::array<double, 2>>& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [begin, end] = expected[i];
    EXPECT_TRUE(found[i].converged);
    EXPECT_LE(found[i].begin, begin + 1e-14);
    EXPECT_GE(found[i].end, end - 1e-14);
    EXPECT_NEAR(found[i].begin, begin, 1e-8);
    EXPECT_NEAR(found[i].end, end, 1e-8);
  }
}

TEST(PoseAt, FollowsAVelocityAndTakesTheShortWayToAnEndPose) {
  Random random(1);
  for (int round = 0; round < rounds(100); ++round) {
    const Pose start = random.pose(3);
    const double time = round < 2 ? round : random.real(0, 1), angle = random.real(0, 3.1);
    const Vec3 linear = random.point(3), axis = random.direction();
    const Velocity fast{linear, axis * 30}, slow{linear, axis * angle};
    const Pose long_way = coasted(start, {linear, axis * (angle - 2 * std::numbers::pi)}, 1);
    EXPECT_TRUE(is_near_pose(pose_at(Sweep{.pose = start, .velocity = fast}, time),
                             coasted(start, fast, time)));
    EXPECT_TRUE(
        is_near_pose(pose_at(Sweep{{}, start, long_way}, time), coasted(start, slow, time)));
    EXPECT_EQ(pose_at(Sweep{{}, start}, time), start);
  }
}

TEST(PoseAt, JoinsKeyframesAndHoldsStillOutsideThem) {
  const auto yawed = [](Vec3 xyz, double yaw) { return Pose::from_rpy(xyz, {0, 0, yaw}); };
  const std::vector<Keyframe> path{
      {-1, Pose()}, {1, yawed({4, 0, 0}, 2)}, {5, yawed({4, 8, 0}, 4)}};
  for (const Keyframe& key : path) EXPECT_TRUE(is_near_pose(pose_at(path, key.time), key.pose));
  EXPECT_TRUE(is_near_pose(pose_at(path, -0.5), yawed({1, 0, 0}, 0.5)));
  EXPECT_TRUE(is_near_pose(pose_at(path, 4), yawed({4, 6, 0}, 3.5)));
  EXPECT_EQ(pose_at(path, -7), path.front().pose);
  EXPECT_EQ(pose_at(path, 7), path.back().pose);
}

// One goes through the other and back. They touch while their centres are within 2 + margin.
TEST(ContactIntervals, OfAShuttleAreItsTwoPassages) {
  const Soup cube = box_soup({-1, -1, -1}, {1, 1, 1});
  for (const Shape& shape : {sphere(1), box({2, 2, 2}), cube.surface(), cube.solid()}) {
    const Animation post{shape, {{3, Pose()}}};
    const Animation shuttle{shape,
                            {{0, Vec3{-5, 0, 0}}, {10, Vec3{5, 0, 0}}, {15, Vec3{-5, 0, 0}}}};
    expect_intervals(contact_intervals(post, shuttle), {{3, 7}, {11.5, 13.5}});
    expect_intervals(contact_intervals(shuttle, post, {.margin = 1}), {{2, 8}, {11, 14}});
    expect_intervals(contact_intervals(post, shuttle, {.margin = 4}), {{0, 15}});
    expect_intervals(contact_intervals(post, post), {{3, 3}});
    expect_intervals(contact_intervals({shape, {{0, Vec3{0, 2.001, 0}}}}, shuttle), {});
    expect_intervals(contact_intervals({Shape(), post.keyframes}, shuttle), {});
  }
}

// It lands at 1, slides on the floor through a keyframe, and lifts off at 3.
TEST(ContactIntervals, RunOnWhileABoxSlidesOnAFloor) {
  const Animation hop{box({2, 2, 2}),
                      {{0, Vec3{0, 0, 2}},
                       {1, Vec3{0, 0, 1}},
                       {2, Vec3{1, 0, 1}},
                       {3, Vec3{1, 1, 1}},
                       {4, Vec3{1, 1, 2}}}};
  expect_intervals(contact_intervals({halfspace({0, 0, 1}, 0), {{0, Pose()}}}, hop), {{1, 3}});
}

// The sheets are apart by 0.1 + 0.2 - 0.3, which a sweep takes for contact and `within` does not.
TEST(ContactIntervals, FollowASlideWithinRoundingAsOneContact) {
  const Shape sheet = sheet_soup(6).surface();
  Counters counters;
  const Animation slider{sheet, {{0, Vec3{-2, 0, 0.1 + 0.2}}, {4, Vec3{2, 0, 0.1 + 0.2}}}};
  expect_intervals(contact_intervals({sheet, {{0, Vec3{0, 0, 0.3}}}}, slider,
                                     {.shortest_gap = 0.01, .counters = &counters}),
                   {{1, 3}});
  EXPECT_LT(counters.exact_tests, 200U);  // Less than one for each step.
}

// The rod turns one radian in each unit of time, and is within 0.1 of (0, 0.5) while its angle is
// within asin(0.2) of the y axis.
TEST(ContactIntervals, OfATurningRodComeTwiceInEachTurn) {
  Animation rod{convex({{-1, 0, 0}, {1, 0, 0}})};
  for (const double time : {0, 2, 5, 7, 10})
    rod.keyframes.push_back({time, Pose::from_rpy({}, {0, 0, time})});
  std::vector<std::array<double, 2>> expected;
  for (const double turns : {0.5, 1.5, 2.5}) {
    const double middle = turns * std::numbers::pi;
    expected.push_back({middle - std::asin(0.2), middle + std::asin(0.2)});
  }
  expect_intervals(contact_intervals(rod, {sphere(0.1), {{0, Vec3{0, 0.5, 0}}}}), expected);
}

// The ball is out of the floor from 0.999 to 1.001.
TEST(ContactIntervals, KeepAGapThatIsLongerThanTheShortest) {
  const Animation floor{halfspace({0, 0, 1}, 0), {{0, Pose()}}};
  const Animation ball{sphere(1),
                       {{0, Vec3{0, 0, 0.001}}, {1, Vec3{0, 0, 1.001}}, {2, Vec3{0, 0, 0.001}}}};
  expect_intervals(contact_intervals(floor, ball), {{0, 0.999}, {1.001, 2}});
  const std::vector<ContactInterval> coarse = contact_intervals(floor, ball, {.shortest_gap = 0.5});
  EXPECT_EQ(coarse.at(0).begin, 0);
  EXPECT_EQ(coarse.back().end, 2);
}

void check_against_samples(const Animation& a, const Animation& b, double margin) {
  const auto touch_at = [&](double time, double slack) {
    return within(a.shape, pose_at(a.keyframes, time), b.shape, pose_at(b.keyframes, time),
                  margin + slack);
  };
  constexpr double shortest_gap = 0.01;
  const auto intervals = contact_intervals(a, b, {.margin = margin, .shortest_gap = shortest_gap});
  double last = -1;
  for (const auto [begin, end, converged] : intervals) {
    EXPECT_TRUE(last < begin && begin <= end);
    EXPECT_TRUE(converged && touch_at(begin, 1e-5) && touch_at(end, 1e-5));
    last = end;
  }
  // Nothing touches outside the intervals, and inside them no run of samples is apart for long.
  double apart_since = 0;
  for (double time = 0; time <= 3; time += shortest_gap) {
    const bool listed = std::ranges::any_of(
        intervals, [time](const ContactInterval& i) { return i.begin <= time && time <= i.end; });
    ASSERT_TRUE(listed || !touch_at(time, 0)) << "at " << time;
    if (!listed || touch_at(time, 1e-5)) apart_since = time;
    ASSERT_LT(time - apart_since, 3.5 * shortest_gap) << "at " << time;
  }
}

TEST(ContactIntervals, AgreeWithDenseSamples) {
  for (int seed = 0; seed < rounds(2) && !HasFailure(); ++seed) {
    Random random(seed);
    const std::vector<Figure> figures = every_figure(1, random);
    for (const Figure& first : figures) {
      const Figure& second = figures[random.below(static_cast<int>(figures.size()))];
      SCOPED_TRACE(first.name + " and " + second.name + ", seed " + std::to_string(seed));
      Animation a{first.shape}, b{second.shape};
      for (const double time : {0.0, 1.0, 2.5}) a.keyframes.push_back({time, random.pose(0.8)});
      for (const double time : {0.5, 1.0, 1.7, 3.0})
        b.keyframes.push_back({time, random.pose(0.8)});
      check_against_samples(a, b, 0.1 * random.below(2));
    }
  }
}

TEST(ContactIntervals, NameTheFieldThatIsWrong) {
  const Animation good{sphere(1), {{0, Pose()}, {1, Pose()}}};
  for (const std::vector<Keyframe>& bad : std::vector<std::vector<Keyframe>>{
           {}, {{1}, {1}}, {{1}, {0}}, {{std::nan("")}}, {{0}, {detail::infinity}}}) {
    EXPECT_TRUE(fails_with("keyframe", [&] { pose_at(bad, 0); }));
    EXPECT_TRUE(fails_with("keyframe", [&] { contact_intervals(good, {sphere(1), bad}); }));
  }
  EXPECT_TRUE(fails_with("time", [&] { pose_at(good.keyframes, std::nan("")); }));
  EXPECT_TRUE(fails_with("time", [&] { pose_at(Sweep{}, std::nan("")); }));
  EXPECT_TRUE(fails_with("margin", [&] { contact_intervals(good, good, {.margin = -1}); }));
  EXPECT_TRUE(
      fails_with("shortest_gap", [&] { contact_intervals(good, good, {.shortest_gap = -1}); }));
}

}  // namespace
}  // namespace abut::testing
