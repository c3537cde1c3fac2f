// Segments clipped to convex shapes, against closed forms.

#include "abut/segment.hpp"

#include <gtest/gtest.h>

#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/soups.hpp"
#include "support/specimens.hpp"

namespace abut::testing {
namespace {

TEST(ClipSegment, GivesBothEndsOfTheStretchInABox) {
  const Shape cube = box({2, 2, 2});
  const Pose pose(Vec3{10, 0, 0});
  // It enters by x = 9 a quarter of the way along, and leaves by y = 1 half way.
  const auto through = clip_segment(cube, pose, {8, 0, 0}, {12, 2, 0});
  ASSERT_TRUE(through);
  EXPECT_NEAR(through->entry.parameter, 0.25, 1e-15);
  EXPECT_NEAR(through->exit.parameter, 0.5, 1e-15);
  EXPECT_TRUE(is_near(through->entry.point, {9, 0.5, 0}));
  EXPECT_TRUE(is_near(through->exit.point, {10, 1, 0}));
  EXPECT_EQ(through->entry.normal, (Vec3{-1, 0, 0}));
  EXPECT_EQ(through->exit.normal, (Vec3{0, 1, 0}));

  const auto held = clip_segment(cube, pose, {10, 0.1, 0}, {10.3, 0, 0});
  ASSERT_TRUE(held);
  EXPECT_TRUE(held->entry.parameter == 0 && held->exit.parameter == 1);
  EXPECT_TRUE(held->entry.normal == Vec3{} && held->exit.normal == Vec3{});
  EXPECT_EQ(held->exit.point, (Vec3{10.3, 0, 0}));

  EXPECT_FALSE(clip_segment(cube, pose, {0, 0, 0}, {8.9, 0, 0}));
  EXPECT_EQ(clip_segment(cube, pose, {0, 0, 0}, {9, 0, 0}).value().entry.parameter, 1);
  EXPECT_EQ(clip_segment(cube, pose, {8, 1, 1}, {12, 1, 1}).value().exit.parameter, 0.75);
  EXPECT_TRUE(clip_segment(cube, pose, {11, 1, 1}, {11, 1, 1}));
  EXPECT_FALSE(clip_segment(cube, pose, {10, 0, -2}, {10, 0, -2}));
}

TEST(ClipSegment, CrossesHalfspacesAndFlatHulls) {
  const auto rising = clip_segment(halfspace({0, 0, 2}, 2), {}, {0, 0, 0}, {0, 0, 4});
  ASSERT_TRUE(rising);
  EXPECT_TRUE(rising->entry.parameter == 0 && rising->exit.parameter == 0.25);
  EXPECT_EQ(rising->exit.normal, (Vec3{0, 0, 1}));
  EXPECT_FALSE(clip_segment(halfspace({0, 0, 1}, 1), {}, {0, 0, 2}, {5, 0, 2}));

  const Shape sheet = convex({{0, 0, 0}, {2, 0, 0}, {0, 2, 0}});
  const auto pierced = clip_segment(sheet, {}, {0.5, 0.5, 1}, {0.5, 0.5, -3});
  ASSERT_TRUE(pierced);
  EXPECT_TRUE(pierced->entry.parameter == 0.25 && pierced->exit.parameter == 0.25);
  EXPECT_TRUE(pierced->entry.normal.z == 1 && pierced->exit.normal.z == -1);
  const auto along = clip_segment(sheet, {}, {-1, 1, 0}, {3, 1, 0});
  ASSERT_TRUE(along);
  EXPECT_TRUE(along->entry.parameter == 0.25 && along->exit.parameter == 0.5);
}

// A point of the shape on a plane that bounds the shape, which the segment crosses inward, is where
// the segment enters.
TEST(ClipSegment, EndsOnBoundingPlanesOfEveryConvexShape) {
  int hits = 0;
  const int count = rounds(1500);
  for (int seed = 0; seed < count && !HasFailure(); ++seed) {
    Random random(seed);
    const Specimen s = make_specimen(seed % specimen_kinds, 1, random.below(2) == 0, random);
    SCOPED_TRACE(::testing::Message() << "seed " << seed << ": " << s.name);
    const Pose pose = random.pose(3), back = pose.inverse();
    const Vec3 from = random.point(s.reach),
               to = random.point(s.reach / 2) - from * random.real(0, 1);
    const auto clip = clip_segment(s.shape, pose, pose.apply(from), pose.apply(to));
    EXPECT_EQ(clip.has_value(), collide(s.shape, {}, convex({from, to}), {}));
    if (!clip) continue;
    ++hits;
    EXPECT_LE(clip->entry.parameter, clip->exit.parameter);
    for (const auto& [end, own] : {std::pair(clip->entry, 0.0), {clip->exit, 1.0}}) {
      const Vec3 point = back.apply(end.point), normal = detail::rotation_of(back) * end.normal;
      EXPECT_TRUE(is_near(point, from + (to - from) * end.parameter));
      EXPECT_LE(s.outside(point), 1e-12);
      EXPECT_EQ(end.parameter == own, normal == Vec3{});
      if (normal == Vec3{}) continue;
      EXPECT_NEAR(dot(normal, point), s.extent(normal), 1e-12);
      EXPECT_GT(dot(normal, to - from) * (own - 0.5), 0);
    }
  }
  EXPECT_GT(hits, count / 4);
}

TEST(ClipSegment, NamesBadArguments) {
  const Shape ball = sphere(1);
  EXPECT_FALSE(clip_segment({}, {}, {}, {1, 0, 0}));
  EXPECT_TRUE(fails_with("shape", [&] { clip_segment(compound({{ball}}), {}, {}, {}); }));
  EXPECT_TRUE(fails_with("from must", [&] { clip_segment(ball, {}, {std::nan(""), 0, 0}, {}); }));
  EXPECT_TRUE(fails_with("to must", [&] { clip_segment(ball, {}, {}, {1e200, 0, 0}); }));
}

}  // namespace
}  // namespace abut::testing
