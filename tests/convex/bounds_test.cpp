// Bounds on convex pairs, against closed forms and exact arithmetic.

#include <gtest/gtest.h>

#include "abut/query.hpp"
#include "math/vector.hpp"
#include "support/oracle.hpp"
#include "support/soups.hpp"
#include "support/specimens.hpp"

namespace abut::testing {
namespace {

// The widest gap that a random search over directions finds. It is at most the signed distance.
double searched_gap(const ConvexEncounter& e, Vec3 start, Random& random) {
  double widest = -detail::infinity;
  for (Vec3 best : {start, random.direction(), random.direction()}) {
    double gap = e.gap_along(best);
    for (int step = 0; step < 60; ++step) {
      const Vec3 n = detail::unit(best + random.point(2 * std::pow(0.8, step)));
      if (e.gap_along(n) > gap) gap = e.gap_along(best = n);
    }
    widest = std::max(widest, gap);
  }
  for (int i = 0; i < 12; ++i) {
    const Vec3 axis = transposed(detail::rotation_of(i < 6 ? e.pose_a : e.pose_b)).row[i % 3];
    widest = std::max(widest, e.gap_along(i % 6 < 3 ? axis : -axis));
  }
  return widest;
}

double outside(const Specimen& s, const Pose& pose, Vec3 point) {
  return s.outside(pose.inverse().apply(point));
}

void check_against_exact(const ConvexEncounter& e, const Distance& gap, bool colliding) {
  const auto placed = [](const Specimen& s, const Pose& pose) {
    oracle::Hull hull;
    for (const Vec3& p : s.core) hull.push_back(oracle::exact(p, pose));
    return hull;
  };
  const mpq_class squared = oracle::squared_distance(placed(e.a, e.pose_a), placed(e.b, e.pose_b));
  const auto reaching = [&e](double distance) {
    const mpq_class sum = mpq_class(distance) + e.a.radius + e.b.radius;
    return mpq_class(sum * sum);
  };
  EXPECT_TRUE(gap.lower == 0 || reaching(gap.lower) <= squared);
  EXPECT_GE(reaching(gap.upper), squared);
  EXPECT_TRUE(colliding || squared > reaching(0));
}

// Returns whether both queries converged.
bool check_pair(const ConvexEncounter& e, Random& random) {
  SCOPED_TRACE(e.description);
  const Contact c = contact(e.a.shape, e.pose_a, e.b.shape, e.pose_b);
  const Distance d = distance(e.a.shape, e.pose_a, e.b.shape, e.pose_b);
  const bool colliding = collide(e.a.shape, e.pose_a, e.b.shape, e.pose_b);
  const double rounding = 2e-15 * e.span(), slack = 1e-12 * e.span() + 2 * (c.upper - c.lower);
  EXPECT_TRUE(c.lower <= c.signed_distance && c.signed_distance <= c.upper);
  EXPECT_NEAR(detail::length(c.normal), 1, 1e-14);
  EXPECT_GE(e.gap_along(c.normal) + rounding, c.lower);
  EXPECT_LE(searched_gap(e, c.normal, random) - rounding, c.upper);
  EXPECT_TRUE(d.lower <= std::max(c.upper, 0.0) && c.lower <= d.upper);
  EXPECT_TRUE(colliding ? c.lower <= 1e-11 * e.span() : c.upper > 0)
      << c.lower << " to " << c.upper;
  EXPECT_FALSE(c.points.empty());
  for (const ContactPoint& p : c.points) {
    // A hull's faces are merged where they are flat to single precision.
    EXPECT_LE(outside(e.a, e.pose_a, p.point_a), slack + 1e-6 * e.a.reach);
    EXPECT_LE(outside(e.b, e.pose_b, p.point_b), slack + 1e-6 * e.b.reach);
    EXPECT_LE(detail::length(p.point_b - p.point_a - p.normal * p.signed_distance),
              slack + 1e-6 * e.span());
  }
  // Shapes that collide share the point, unless they only come within `upper` of each other.
  const double in_world = 1e-13 * (e.span() + detail::length(e.pose_a.xyz()));
  EXPECT_LE(std::max(outside(e.a, e.pose_a, d.point_a), outside(e.b, e.pose_b, d.point_b)),
            in_world + (d.distance > 0 ? 0 : d.upper));
  EXPECT_NEAR(detail::length(d.point_b - d.point_a), d.distance, in_world);
  if (!e.a.core.empty() && !e.b.core.empty()) check_against_exact(e, d, colliding);
  return c.converged && d.converged;
}

// ABUT_TEST_EFFORT=100 makes this a million pairs.
TEST(ConvexBounds, HoldAndConvergeOnNearlyDegeneratePairs) {
  Random random(1);
  const int count = rounds(10'000);
  int unconverged = 0;
  for (int seed = 0; seed < count && !HasFailure(); ++seed) {
    unconverged += check_pair(hard_convex_encounter(seed), random) ? 0 : 1;
  }
  RecordProperty("unconverged", unconverged);
  EXPECT_LE(unconverged, count / 10'000);
}

TEST(ConvexBounds, KeepContactPointsOnASlantingSliverAndOnParallelSides) {
  Random random(1);
  for (const int seed : {388'800, 43'832})
    EXPECT_TRUE(check_pair(hard_convex_encounter(seed), random));
}

}  // namespace
}  // namespace abut::testing
