#include <gtest/gtest.h>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/soups.hpp"

namespace abut::testing {
namespace {

double total_length(const Intersection& found) {
  double total = 0;
  for (const auto& [from, to] : found.segments) total += detail::length(to - from);
  return total;
}

Shape triangle(Vec3 a, Vec3 b, Vec3 c) { return mesh({a, b, c}, {{0, 1, 2}}); }

TEST(Segments, OfAPlaneThroughABoxTraceItsOutline) {
  const Shape sheet = sheet_soup(7).surface();
  const Shape box = box_soup({0.11, 0.23, -1}, {0.61, 0.93, 2}).surface();
  for (const Pose& pose : {Pose(), Random(1).pose(10)}) {
    EXPECT_NEAR(total_length(intersection(sheet, pose, box, pose * Pose({0.01, 0, 0}))), 2.4,
                1e-12);
  }
}

TEST(Segments, AreAPointAnEdgeOrTheLongestChord) {
  const Shape base = triangle({0, 0, 0}, {8, 0, 0}, {0, 8, 0});
  const auto length_with = [&](Vec3 a, Vec3 b, Vec3 c) {
    const Intersection found = intersection(base, {}, triangle(a, b, c), {});
    EXPECT_EQ(found.segments.size(), 1U);
    return total_length(found);
  };
  EXPECT_EQ(length_with({1, 1, 0}, {1, 1, 5}, {2, 1, 5}), 0);
  EXPECT_EQ(length_with({-5, 2, 0}, {20, 2, 0}, {2, 1, 5}), 6);
  EXPECT_EQ(length_with({1, 1, 0}, {4, 1, 0}, {1, 5, 0}), 5);
  EXPECT_EQ(length_with({3, -9, 0}, {3, 9, 0}, {3, 0, 0}), 5);
  // A crossing so shallow that doubles would misplace it. It runs along y = 1 from x = 1 to 4.
  EXPECT_NEAR(length_with({1, 0, -1e-30}, {1, 2, 1e-30}, {7, 2, 1e-30}), 3, 1e-12);
}

TEST(SelfIntersection, FindsNothingInASoundMesh) {
  for (const Soup& soup : {ball_soup(1, 12), sheet_soup(20), box_soup({}, {1, 2, 3})}) {
    EXPECT_TRUE(self_intersection(soup.surface(), Random(1).pose(1)).triangle_pairs.empty());
  }
}

TEST(SelfIntersection, FindsAFoldARepeatAndACrossing) {
  Soup soup;
  soup.add({0, 0, 0}, {4, 0, 0}, {0, 4, 0});
  soup.add({0, 0, 0}, {4, 0, 0}, {2, 1, 0});
  soup.add({0, 0, 9}, {1, 0, 9}, {0, 1, 9});
  soup.add({1, 0, 9}, {0, 0, 9}, {0, 1, 9});
  soup.add({0, 4, 0}, {0.5, 3, 1}, {0.5, 3, -1});
  const Intersection found = self_intersection(soup.surface(), Vec3{0, 0, 1});
  ASSERT_EQ(found.triangle_pairs, (decltype(found.triangle_pairs){{0, 1}, {0, 4}, {2, 3}}));
  EXPECT_TRUE(is_near(found.segments[1][0] + found.segments[1][1], {0.5, 7, 2}));
}

TEST(Ray, GivesALengthAFacingNormalAndRespectsItsLimit) {
  const Shape slope = triangle({3, 0, 0}, {0, 3, 0}, {0, 0, 3});
  const Vec3 up = detail::unit({1, 1, 1});
  const RayHit hit = *ray_cast(slope, Vec3{0, 0, 1}, {{1, 1, -2}, {0, 0, 1e-200}});
  EXPECT_DOUBLE_EQ(hit.distance, 4);
  EXPECT_TRUE(is_near(hit.point, {1, 1, 2}));
  EXPECT_TRUE(is_near(hit.normal, -up));
  EXPECT_TRUE(is_near(ray_cast(slope, {}, {{1, 1, 5}, {0, 0, -1}})->normal, up));
  EXPECT_TRUE(ray_cast(slope, {}, {{1, 1, 5}, {0, 0, -1}}, {.max_distance = 4}));
  EXPECT_FALSE(ray_cast(slope, {}, {{1, 1, 5}, {0, 0, -1}}, {.max_distance = 3.999}));
  EXPECT_FALSE(ray_cast(slope, {}, {{1, 1, 5}, {0, 0, 1}}));
}

TEST(Ray, ALimitEqualToTheDistanceHitsAndOneJustUnderMisses) {
  Random random(3);
  for (int i = 0; i < 500; ++i) {
    const Vec3 a = random.lattice_point(9), b = random.lattice_point(9),
               c = random.lattice_point(9);
    const Vec3 way{1, 2, 2};  // Its length is 3.
    if (dot(cross(b - a, c - a), way) == 0) continue;
    const Ray ray{(a + a + b + c) / 4 - way * 3, way};
    EXPECT_TRUE(ray_cast(triangle(a, b, c), {}, ray, {.max_distance = 9}));
    EXPECT_FALSE(ray_cast(triangle(a, b, c), {}, ray, {.max_distance = std::nextafter(9, 0)}));
  }
}

TEST(Ray, NeverSlipsThroughAClosedMeshEvenFromFarAway) {
  const Soup ball = ball_soup(1, 10);
  const Shape shape = ball.surface();
  const Pose pose = Random(2).pose(1);
  for (const Vec3 vertex : ball.vertices) {
    const Vec3 out = pose.apply(vertex) - pose.xyz();
    EXPECT_NEAR(ray_cast(shape, pose, {pose.xyz(), out})->distance, 1, 1e-12);
    EXPECT_NEAR(ray_cast(shape, pose, {pose.xyz() + out * 1e9, -out})->distance, 1e9 - 1, 1e-5);
  }
}

TEST(Distance, TiesGoToTheLowestIndices) {
  const Shape sheet = sheet_soup(9).surface();
  const Distance gap = distance(sheet, {}, sheet, Vec3{0, 0, 0.25});
  EXPECT_EQ(gap.distance, 0.25);
  EXPECT_EQ(gap.feature_a.element, 0U);
  EXPECT_EQ(gap.feature_b.element, 0U);
}

TEST(Distance, SeesAGapBelowTheRoundingOfTheCoordinates) {
  // As doubles, 0.1 + 0.2 exceeds 0.3 by exactly 2^-55.
  const Shape low = box_soup({0, 0, 0}, {1, 1, 0.3}).surface();
  const Shape high = box_soup({0, 0, 0.2}, {1, 1, 1}).surface();
  EXPECT_FALSE(collide(low, {}, high, Vec3{0, 0, 0.1}));
  EXPECT_EQ(distance(low, {}, high, Vec3{0, 0, 0.1}).distance, 0x1p-55);
}

TEST(Distance, SaysWhenAToleranceCannotBeMet) {
  const Shape dot = triangle({}, {}, {});
  const Distance gap = distance(dot, {}, dot, Vec3{1, 1, 0}, {.tolerance = 0});
  EXPECT_FALSE(gap.converged);
  EXPECT_DOUBLE_EQ(gap.distance, std::sqrt(2));
}

// Floats alone would have to test all 3,200² pairs in each of these.
TEST(Work, StaysSmallWhereFloatsCannotResolveTheTriangles) {
  Soup ball = ball_soup(1, 20);
  Counters counters;
  const Shape plain = ball.surface();
  EXPECT_NEAR(distance(plain, {}, plain, Vec3{1e8, 0, 0}, {.counters = &counters}).distance,
              1e8 - 2, 1e-6);
  ball.add({0, 1e9, 0}, {1, 1e9, 0}, {0, 1e9, 1});
  const Shape strayed = ball.surface();
  EXPECT_FALSE(collide(strayed, {}, strayed, Vec3{2.001, 0, 0}, {.counters = &counters}));
  EXPECT_EQ(ray_cast(strayed, {}, {{5, 0, 0}, {-1, 0, 0}}, {.counters = &counters})->distance, 4);
  EXPECT_GT(counters.volume_tests, 0U);
  EXPECT_GT(counters.primitive_tests, 0U);
  EXPECT_LT(counters.primitive_tests, 3200U * 3200 / 1000);
}

TEST(Queries, BadOptionsNameTheirField) {
  const Shape s = triangle({}, {1, 0, 0}, {0, 1, 0});
  EXPECT_TRUE(fails_with("margin must not be negative", [&] { within(s, {}, s, {}, -1); }));
  EXPECT_TRUE(fails_with("margin must be finite", [&] { within(s, {}, s, {}, NAN); }));
  EXPECT_TRUE(fails_with("tolerance", [&] { distance(s, {}, s, {}, {.tolerance = -1}); }));
  EXPECT_TRUE(fails_with("direction must not be zero", [&] { ray_cast(s, {}, {}); }));
  EXPECT_TRUE(fails_with("origin", [&] { ray_cast(s, {}, {{NAN, 0, 0}, {1, 0, 0}}); }));
  EXPECT_TRUE(
      fails_with("max_distance", [&] { ray_cast(s, {}, {{}, {1, 0, 0}}, {.max_distance = NAN}); }));
}

}  // namespace
}  // namespace abut::testing
