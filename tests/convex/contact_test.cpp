#include <gtest/gtest.h>

#include <numbers>
#include <set>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/soups.hpp"
#include "support/specimens.hpp"

namespace abut::testing {
namespace {

std::set<std::uint64_t> ids_of(const Contact& found) {
  std::set<std::uint64_t> ids;
  for (const ContactPoint& point : found.points) ids.insert(point.id);
  return ids;
}

TEST(Manifold, OfARestingBoxIsItsFourCornersAndKeepsItsIds) {
  const Shape cube = box({1, 1, 1});
  for (const Shape& floor : {box({9, 9, 0}), halfspace({0, 0, 1}, 0), cylinder(5, 0),
                             convex({{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}, {0, 0, -1}})}) {
    const Contact first = contact(floor, {}, cube, Vec3{0, 0, 0.49});
    ASSERT_EQ(ids_of(first).size(), 4U);
    for (const ContactPoint& point : first.points) {
      EXPECT_TRUE(is_near(detail::absolute(point.point_a), {0.5, 0.5, 0}));
      EXPECT_TRUE(is_near(point.point_b - point.point_a, {0, 0, -0.01}));
    }
    EXPECT_EQ(ids_of(contact(floor, {}, cube, Pose::from_rpy({0.1, 0, 0.49}, {1e-3, -2e-3, 0.2}))),
              ids_of(first));
  }
}

TEST(Manifold, IsClippedToWhereFacesOverlapAndToTheMargin) {
  const Shape cube = box({1, 1, 1});
  const Contact offset = contact(cube, {}, cube, Vec3{0.75, 0.5, 1});
  ASSERT_EQ(offset.points.size(), 4U);
  for (const ContactPoint& point : offset.points) {
    EXPECT_TRUE(
        is_near(detail::absolute(point.point_a - Vec3{0.375, 0.25, 0.5}), {0.125, 0.25, 0}));
  }
  // Tilted by 0.1, the cube's far edge is sin 0.1 above its near one.
  const Pose tilted = Pose::from_rpy({0, 0, 0.5 * (std::cos(0.1) + std::sin(0.1))}, {0.1, 0, 0});
  EXPECT_EQ(contact(box({9, 9, 0}), {}, cube, tilted, {.margin = 0.09}).points.size(), 2U);
  EXPECT_EQ(contact(box({9, 9, 0}), {}, cube, tilted, {.margin = 0.11}).points.size(), 4U);
}

TEST(Manifold, OfALyingRodIsItsTwoEnds) {
  const Pose lying = Pose::from_rpy({0, 0, 0.7}, {0, std::numbers::pi / 2, 0});
  for (const Shape& rod : {capsule(0.25, 2), cylinder(0.25, 2)}) {
    for (const Part& under :
         {Part{box({9, 9, 1})}, Part{capsule(0.5, 6), Pose({}, lying.quat())}}) {
      const Contact found = contact(under.shape, under.pose, rod, lying);
      ASSERT_EQ(found.points.size(), 2U);
      for (const ContactPoint& p : found.points)
        EXPECT_TRUE(is_near(detail::absolute(p.point_b), {1, 0, 0.45}, 1e-9));
    }
  }
}

TEST(Manifold, OfABoxWithNoAreaStaysOnIt) {
  const Shape slab = box({10, 10, 1});
  const Contact speck = contact(box({0, 0, 0}), {}, slab, Vec3{0, 0, 0.4});
  ASSERT_EQ(speck.points.size(), 1U);
  EXPECT_TRUE(is_near(speck.points[0].point_a, {}));
  const Contact needle = contact(box({1, 0, 0}), {}, slab, Vec3{0, 0, 0.4});
  ASSERT_EQ(needle.points.size(), 2U);
  for (const ContactPoint& p : needle.points)
    EXPECT_TRUE(is_near(detail::absolute(p.point_a), {0.5, 0, 0}));
}

TEST(Manifold, OfADieNearTheRimOfADiscIsItsFourCorners) {
  const Part disc{cylinder(10, 1)},
      die{box({0.1, 0.1, 0.1}), Vec3{9.9 * std::cos(0.2), 9.9 * std::sin(0.2), 0.549}};
  for (const auto& [a, b] : {std::pair(disc, die), {die, disc}}) {
    const Contact found = contact(a.shape, a.pose, b.shape, b.pose);
    ASSERT_EQ(found.points.size(), 4U);
    for (const ContactPoint& p : found.points) {
      const Vec3 middle = (p.point_a + p.point_b) / 2 - die.pose.xyz();
      EXPECT_TRUE(is_near(detail::absolute(middle), {0.05, 0.05, 0.0495}, 1e-9));
    }
  }
}

// Both axes turn from y by half the yaw, so the ends are sin(yaw / 2) out of line.
TEST(Manifold, OfCapsulesThatNearlyLineUpHasTheTrueDepthAtEachEnd) {
  const auto lying = [](double z, double yaw) {
    return Pose::from_rpy({0, 0, z}, {std::numbers::pi / 2, 0, yaw});
  };
  const Shape rod = capsule(0.01, 1);
  const Contact found = contact(rod, lying(0, -0.002), rod, lying(0.019, 0.002), {.margin = 0.01});
  ASSERT_EQ(found.points.size(), 3U);
  EXPECT_NEAR(found.points[0].signed_distance, -0.001, 1e-12);
  for (const ContactPoint& p : {found.points[1], found.points[2]}) {
    EXPECT_NEAR(p.signed_distance, std::hypot(0.019, std::sin(0.002)) - 0.02, 1e-8);
    EXPECT_TRUE(is_near(p.point_b - p.point_a, p.normal * p.signed_distance));
  }
}

TEST(Manifold, KeepsItsIdsAndItsNormalWhileAStackTrembles) {
  const Pose lying = Pose::from_rpy({}, {std::numbers::pi / 2, 0, 0});
  const Shape cube = box({1, 1, 1}), drum = cylinder(0.5, 1);
  const std::vector<std::array<Part, 2>> stacks{
      {{{cube}, {cube}}},
      {{{cube}, {cube, Pose::from_rpy({}, {0, 0, std::numbers::pi / 4})}}},
      {{{halfspace({0, 0, 1}, 0.5)}, {drum}}},
      {{{drum}, {drum}}},
      {{{drum, lying}, {drum, lying}}}};
  Random random(1);
  for (const auto& [under, over] : stacks) {
    Cache cache;
    std::set<std::set<std::uint64_t>> seen;
    for (int frame = 0; frame < 50; ++frame) {
      const Pose shake = Pose::from_rpy(Vec3{0, 0, 0.999} + random.point(1e-9), random.point(1e-9));
      const Contact found =
          contact(under.shape, under.pose, over.shape, shake * over.pose, {.cache = &cache});
      EXPECT_TRUE(is_near(found.normal, {0, 0, 1}, 1e-7));
      EXPECT_GE(found.points.size(), 2U);
      seen.insert(ids_of(found));
    }
    EXPECT_EQ(seen.size(), 1U);
  }
}

// The hull's top is flat to single precision, but is 0.002 lower under the cube.
TEST(Manifold, OnAMergedFaceIsNoDeeperThanTheShapesAre) {
  const Shape field =
      convex({{-3e4, -3e4, 0}, {3e4, -3e4, 0}, {3e4, 3e4, 0}, {-3e4, 3e4, -0.004}, {0, 0, -1e4}});
  const Contact found = contact(field, {}, box({1, 1, 1}), Vec3{-1.5e4, 1.5e4, 0.499});
  EXPECT_NEAR(found.signed_distance, 0.001, 1e-6);
  EXPECT_NEAR(found.points.at(0).signed_distance, 0.001, 1e-6);
}

TEST(Manifold, OfFinePrismsSpansTheirEnds) {
  std::vector<Vec3> points;
  for (int i = 0; i < 1000; ++i) {
    const Vec3 rim = Pose::from_rpy({}, {0, 0, std::numbers::pi * i / 500}).apply({1, 0, 0.5});
    points.insert(points.end(), {rim, rim - Vec3{0, 0, 1}});
  }
  const Shape prism = convex(points);
  const Contact found = contact(prism, {}, prism, Pose::from_rpy({0, 0, 0.99}, {0, 0, 0.3}));
  ASSERT_EQ(found.points.size(), 4U);
  EXPECT_NEAR(detail::length(found.points[0].point_a - found.points[1].point_a), 2, 2e-3);
}

TEST(Rays, MeetACapsulesSeamWithItsSidewaysNormal) {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const Pose pose = random.pose(1);
    const Vec3 from = pose.apply({-0.5, 0, -1}), seam = pose.apply({-0.25, 0, -0.75});
    EXPECT_TRUE(is_near(ray_cast(capsule(0.25, 1.5), pose, {from, seam - from}).value().normal,
                        pose.apply({-1, 0, 0}) - pose.xyz(), 1e-9));
  }
}

// Two ellipsoids' supports along n and -n are their nearest points, once they are set that way
// apart.
TEST(Polish, MakesPointsAndNormalsAsGoodAsTheDistance) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const std::array radii{Vec3{1, 1, 1} + random.point(0.5), Vec3{1, 1, 1} + random.point(0.5)};
    const std::array turn{random.pose(0), random.pose(0)};
    const Vec3 n = random.direction();
    const auto support = [&](int i, Vec3 world) {
      const Vec3 d = turn[i].inverse().apply(world), r = radii[i];
      return turn[i].apply(Vec3{r.x * r.x * d.x, r.y * r.y * d.y, r.z * r.z * d.z} /
                           std::hypot(r.x * d.x, r.y * d.y, r.z * d.z));
    };
    const double gap = std::array{0.5, 1e-7, -0.05}[round % 3];
    const Pose place = Pose(support(0, n) + n * gap - support(1, -n)) * turn[1];
    const Contact found = contact(ellipsoid(radii[0]), turn[0], ellipsoid(radii[1]), place);
    EXPECT_NEAR(found.signed_distance, gap, 1e-9);
    EXPECT_TRUE(is_near(found.normal, n, 1e-8));
    EXPECT_TRUE(is_near(found.points.at(0).point_a, support(0, n), 1e-8));
  }
}

TEST(Cache, MakesHullQueriesAgreeWithColdOnesAlongAPath) {
  std::vector<Vec3> points(1024);
  for (int i = 0; i < 1024; ++i) points[i] = detail::spread_direction(i, 1024);
  const Shape ball = convex(points);
  Cache cache;
  for (int frame = 0; frame < 500; ++frame) {
    const Pose pose =
        Pose::from_rpy({2 + 0.1 * std::sin(frame * 0.05), 0.1, 0}, {frame * 0.02, frame * 0.01, 0});
    const Contact cold = contact(ball, {}, ball, pose);
    EXPECT_EQ(collide(ball, {}, ball, pose, {.cache = &cache}), cold.signed_distance <= 0);
    EXPECT_NEAR(distance(ball, {}, ball, pose, {.cache = &cache}).distance,
                std::max(cold.signed_distance, 0.0), 1e-12);
    EXPECT_NEAR(contact(ball, {}, ball, pose, {.cache = &cache}).signed_distance,
                cold.signed_distance, 1e-12);
  }
}

TEST(Halfspaces, PartOnlyIfTheyFaceEachOther) {
  const Shape floor = halfspace({0, 0, 2}, 2), ceiling = halfspace({0, 0, -1}, -4);
  EXPECT_EQ(distance(floor, {}, ceiling, {}).distance, 3);
  EXPECT_EQ(contact(floor, {}, ceiling, Vec3{0, 0, -5}).signed_distance, -2);
  EXPECT_EQ(contact(floor, {}, floor, Vec3{0, 0, -5}).signed_distance, -detail::infinity);
  EXPECT_TRUE(collide(floor, {}, ceiling, Pose::from_rpy({}, {1e-9, 0, 0})));
}

TEST(Concave, LeavesACornerByBothWallsAtOnce) {
  const Shape corner =
      compound({{box({1, 9, 9}), Vec3{-0.5, 0, 0}}, {box({9, 1, 9}), Vec3{0, -0.5, 0}}});
  const Contact found = contact(corner, {}, sphere(1), Vec3{0.7, 0.6, 0});
  EXPECT_NEAR(found.signed_distance, -0.5, 1e-3);
  EXPECT_TRUE(is_near(found.normal, {0.6, 0.8, 0}, 1e-2));
  EXPECT_NEAR(found.upper, -0.4, 1e-9);
  ASSERT_EQ(found.points.size(), 2U);
  EXPECT_EQ(found.points[0].feature_a.part, 1U);
  EXPECT_TRUE(is_near(found.points[1].normal, {1, 0, 0}));
  EXPECT_NEAR(contact(corner, {}, sphere(1), Vec3{0.7, 0.6, 0}, {.search = false}).signed_distance,
              -0.4, 1e-12);
}

TEST(Concave, PutsAPegBackInItsHole) {
  constexpr double play = 0.002, wall = 3 + play;
  const Shape plate = compound({{box({5, 12, 4}), Vec3{wall, 0, 0}},
                                {box({5, 12, 4}), Vec3{-wall, 0, 0}},
                                {box({12, 5, 4}), Vec3{0, wall, 0}},
                                {box({12, 5, 4}), Vec3{0, -wall, 0}}});
  EXPECT_NEAR(contact(plate, {}, box({1, 1, 6}), Vec3{0.173, 0.138, 0}).signed_distance,
              -std::hypot(0.173 - play, 0.138 - play), 1e-4);
}

TEST(Concave, FreesWhatIsBuriedInASolidMesh) {
  const Contact found =
      contact(box_soup({-2, -2, -2}, {2, 2, 2}).solid(), {}, sphere(0.25), Vec3{0.1, 1, 0.2});
  EXPECT_NEAR(found.signed_distance, -1.25, 1e-6);
  EXPECT_TRUE(is_near(found.normal, {0, 1, 0}, 1e-3));
}

// The first clear step along each of many directions.
double dense_depth(const Part& a, const Part& b, double limit) {
  for (int i = 0; i < 1500; ++i) {
    for (int step = 4; step < 40; ++step) {
      const Pose moved = Pose(detail::spread_direction(i, 1500) * (limit * step / 40)) * b.pose;
      if (!collide(a.shape, a.pose, b.shape, moved)) return limit * step / 40;
    }
  }
  return limit;
}

TEST(Concave, IsWithinATenthOfADenseSearch) {
  Random random(2);
  const auto jumble = [&random] {
    std::vector<Part> pieces(5);
    for (Part& piece : pieces)
      piece = {make_specimen(random.below(3), 0.5, true, random).shape, random.pose(0.8)};
    return compound(pieces);
  };
  const Shape bumpy =
      ball_soup(1, 6)
          .moved([](Vec3 v) { return v * (1 + 0.3 * std::sin(5 * v.x) * std::sin(5 * v.y)); })
          .solid();
  for (int round = 0; round < rounds(6); ++round) {
    const Part a{round % 2 == 0 ? jumble() : bumpy, random.pose(0)},
        b{round % 3 == 0 ? bumpy : jumble(), random.pose(0.6)};
    const double depth = -contact(a.shape, a.pose, b.shape, b.pose).signed_distance;
    if (depth <= 0) continue;
    EXPECT_LE(depth, 1.1 * dense_depth(a, b, depth)) << "round " << round;
  }
}

}  // namespace
}  // namespace abut::testing
