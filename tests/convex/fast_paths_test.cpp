// The closed forms and the SIMD searches, cold and warm, against the general methods. Both sides
// give proved bounds, so the two ranges must share a value.

#include <gtest/gtest.h>

#include "abut/query.hpp"
#include "convex/separation.hpp"
#include "shape/convex.hpp"
#include "support/checks.hpp"
#include "support/soups.hpp"
#include "support/specimens.hpp"

namespace abut::testing {
namespace {

detail::Separation by_general_methods(const Part& a, const Part& b) {
  const auto core = [](const Part& part) {
    return detail::Access::geometry(part.shape)->as<detail::Convex>().core();
  };
  const detail::Core core_a = core(a), core_b = core(b);
  const detail::Placing b_in_a(a.pose, b.pose);
  const detail::Difference difference(core_a, core_b, b_in_a);
  return separate(difference, {default_tolerance(difference), true}, nullptr);
}

// Returns whether the answers converged.
bool check_frame(const Part& a, const Part& b, double span, std::array<Cache*, 3> caches) {
  const detail::Separation general = by_general_methods(a, b);
  const Contact c = contact(a.shape, a.pose, b.shape, b.pose, {.cache = caches[0]});
  const Distance d = distance(a.shape, a.pose, b.shape, b.pose, {.cache = caches[1]});
  EXPECT_LE(c.lower, general.upper);
  EXPECT_GE(c.upper, general.lower);
  EXPECT_LE(d.lower, std::max(general.upper, 0.0));
  EXPECT_GE(d.upper, general.lower);
  const ContactPoint& deepest = c.points.at(0);
  EXPECT_NEAR(dot(deepest.point_b - deepest.point_a, deepest.normal), c.signed_distance,
              1e-5 * span);
  for (const double margin : {0.0, std::max(general.lower, 0.0) * 0.99, general.upper * 1.01}) {
    if (margin < 0) continue;
    const bool near = within(a.shape, a.pose, b.shape, b.pose, margin, {.cache = caches[2]});
    EXPECT_TRUE(near ? general.lower <= margin + 1e-11 * span : general.upper > margin) << margin;
  }
  return c.converged && d.converged;
}

// Rolls b about, in and out of contact, by steps of any size down to rounding error.
int unconverged_on_a_path(const Part& a, Part b, double span, Random& random) {
  std::array<Cache, 3> caches;
  const double pace = std::pow(10, -random.real(1, random.below(3) == 0 ? 15 : 3));
  int unconverged = check_frame(a, b, span, {}) ? 0 : 1;
  for (int frame = 0; frame < 8 && !::testing::Test::HasFailure(); ++frame) {
    SCOPED_TRACE(frame);
    // One cache for all queries, or one for each.
    const std::size_t stride = pace > 0.01 ? 0 : 1;
    unconverged +=
        check_frame(a, b, span, {&caches[0], &caches[stride], &caches[2 * stride]}) ? 0 : 1;
    b.pose = Pose(random.point(span * pace / 4)) * b.pose * Pose::from_rpy({}, random.point(pace));
  }
  return unconverged;
}

TEST(FastPaths, AgreeWithTheGeneralMethodsOnNearlyDegeneratePairs) {
  Random random(3);
  const int count = rounds(1000);
  int unconverged = 0;
  for (int seed = 0; seed < count && !HasFailure(); ++seed) {
    const ConvexEncounter e = hard_convex_encounter(seed);
    SCOPED_TRACE(e.description);
    unconverged +=
        unconverged_on_a_path({e.a.shape, e.pose_a}, {e.b.shape, e.pose_b}, e.span(), random);
  }
  EXPECT_LE(unconverged, 9 * count / 10'000);
}

// A hull of many points, perhaps with two crowded vertices at its poles; or else a primitive.
Shape ordinary_shape(double size, Random& random) {
  const int kind = random.below(9);
  if (kind < 6) return make_specimen(kind, size, true, random).shape;
  std::vector<Vec3> points(10 + random.below(150));
  for (Vec3& point : points) {
    const Vec3 d = random.direction();
    point = Vec3{d.x, 0.7 * d.y, kind == 6 ? 0.01 * d.z : 0.5 * d.z} * size;
  }
  if (kind == 6) points.insert(points.end(), {{0, 0, size}, {0, 0, -size}});
  return convex(points);
}

// Two shapes that are turned at random, and brought near to touching.
std::array<Part, 2> ordinary_pair(double size, Random& random) {
  const Part a{ordinary_shape(size, random), random.pose(size)};
  Part b{ordinary_shape(size, random), Pose(a.pose.xyz()) * random.pose(size)};
  const detail::Separation gap = by_general_methods(a, b);
  const Vec3 normal = detail::rotation_of(a.pose) * gap.normal;
  b.pose = Pose(normal * (size * random.real(-0.1, 0.1) - gap.distance)) * b.pose;
  return {a, b};
}

TEST(FastPaths, AgreeWithTheGeneralMethodsOnOrdinaryPairsOfAnySize) {
  for (int seed = 0; seed < rounds(1000) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double size = std::array{1.0, 1e-6, 1e6, 1e-100, 1e100, 1e-140, 1e140}[seed % 7];
    const auto [a, b] = ordinary_pair(size, random);
    EXPECT_EQ(unconverged_on_a_path(a, b, 3 * size, random), 0);
  }
}

TEST(FastPaths, GiveTheSameBitsOnEveryInstructionSet) {
  std::vector<std::vector<double>> runs;
  on_every_target([&runs] {
    std::vector<double>& numbers = runs.emplace_back();
    Random random(4);
    for (int round = 0; round < 150; ++round) {
      const auto [a, b] = ordinary_pair(1, random);
      Cache cache;
      for (const double lift : {0.0, 0.01, 0.02}) {
        const Contact c =
            contact(a.shape, a.pose, b.shape, Pose({0, 0, lift}) * b.pose, {.cache = &cache});
        numbers.insert(numbers.end(), {c.lower, c.upper, c.normal.x, c.points.at(0).point_a.y});
      }
    }
  });
  for (const std::vector<double>& numbers : runs) EXPECT_EQ(numbers, runs[0]);
}

}  // namespace
}  // namespace abut::testing
