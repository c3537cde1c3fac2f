// Every mesh query against brute force in exact arithmetic, on every instruction set.

#include <gtest/gtest.h>

#include <cmath>

#include "abut/query.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/oracle.hpp"
#include "support/soups.hpp"

namespace abut::testing {
namespace {

using Pairs = std::vector<std::array<std::uint32_t, 2>>;
using Hulls = std::vector<oracle::Hull>;
using oracle::square;

Hulls hulls_of(const Soup& soup, const Pose& pose) {
  Hulls hulls;
  hulls.reserve(soup.triangles.size());
  for (std::size_t i = 0; i < soup.triangles.size(); ++i) {
    hulls.push_back(oracle::exact(soup.corners(i), pose));
  }
  return hulls;
}

struct Truth {
  explicit Truth(const Encounter& e) : a(hulls_of(e.a, e.pose_a)), b(hulls_of(e.b, e.pose_b)) {
    squared = oracle::squared_distance(a[0], b[0]);
    for (std::uint32_t i = 0; i < a.size(); ++i) {
      for (std::uint32_t j = 0; j < b.size(); ++j) {
        if (oracle::squared_box_distance(a[i], b[j]) > squared) continue;
        const mpq_class gap = oracle::squared_distance(a[i], b[j]);
        if (gap == 0) pairs.push_back({i, j});
        if (gap < squared) {
          squared = gap;
          first_nearest = {i, j};
        }
      }
    }
  }

  Hulls a, b;
  Pairs pairs;
  mpq_class squared;
  std::array<std::uint32_t, 2> first_nearest{};
};

// The size of the numbers from which a triangle's place in the world is computed.
double magnitude(const Soup& soup, std::uint32_t triangle, const Pose& pose) {
  double largest = 0;
  for (const Vec3 p : soup.corners(triangle)) largest = std::max(largest, detail::max_norm(p));
  return largest + detail::max_norm(pose.xyz());
}

double magnitude(const Encounter& e, std::uint32_t i, std::uint32_t j) {
  return magnitude(e.a, i, e.pose_a) + magnitude(e.b, j, e.pose_b);
}

double gap(Vec3 point, const oracle::Hull& hull) {
  return oracle::root(oracle::squared_distance({oracle::exact(point)}, hull));
}

void check_distance(const Encounter& e, const Truth& truth, const Distance& d) {
  const std::uint32_t i = d.feature_a.element, j = d.feature_b.element;
  const double rounding = 2e-13 * magnitude(e, i, j), slack = d.upper == 0 ? 100 : 1;
  EXPECT_TRUE(d.converged);
  EXPECT_TRUE(d.lower <= d.distance && d.distance <= d.upper && d.lower >= 0);
  EXPECT_LE(square(d.lower), truth.squared);
  EXPECT_GE(square(d.upper), truth.squared);
  EXPECT_LE(d.upper - d.lower, rounding);
  EXPECT_EQ(d.distance == 0, truth.squared == 0);
  EXPECT_LE(gap(d.point_a, truth.a[i]), slack * rounding);
  EXPECT_LE(gap(d.point_b, truth.b[j]), slack * rounding);
  EXPECT_NEAR(gap(d.point_a, {oracle::exact(d.point_b)}), d.distance, rounding);
  if (d.upper > 0) {
    EXPECT_LE((std::array{i, j}), truth.first_nearest);
  }
}

// Both ends are on both triangles.
void check_segments(const Encounter& e, const Truth& truth, const Intersection& found) {
  ASSERT_EQ(found.segments.size(), found.triangle_pairs.size());
  for (std::size_t k = 0; k < std::min<std::size_t>(found.segments.size(), 6); ++k) {
    const auto [i, j] = found.triangle_pairs[k];
    for (const Vec3 end : found.segments[k]) {
      EXPECT_LE(gap(end, truth.a[i]), 2e-11 * magnitude(e, i, j));
      EXPECT_LE(gap(end, truth.b[j]), 2e-11 * magnitude(e, i, j));
    }
  }
}

void check_encounter(const Encounter& e) {
  SCOPED_TRACE(e.description);
  const Truth truth(e);
  const Shape a = e.a.surface(), b = e.b.surface();
  const double near = oracle::root(truth.squared);
  const Distance first = distance(a, e.pose_a, b, e.pose_b);
  check_distance(e, truth, first);
  check_distance(e, truth, distance(a, e.pose_a, b, e.pose_b, {.tolerance = 1e-14 * near}));
  check_segments(e, truth, intersection(a, e.pose_a, b, e.pose_b));
  on_every_target([&] {
    EXPECT_EQ(collide(a, e.pose_a, b, e.pose_b), truth.squared == 0);
    EXPECT_EQ(collide(b, e.pose_b, a, e.pose_a), truth.squared == 0);
    EXPECT_EQ(intersection(a, e.pose_a, b, e.pose_b, {.segments = false}).triangle_pairs,
              truth.pairs);
    EXPECT_TRUE(identical(distance(a, e.pose_a, b, e.pose_b), first));
    for (const double margin : {near, std::nextafter(near, 1e300), near * (1 - 1e-9), near / 2,
                                near * 1.00001, near + e.size}) {
      EXPECT_EQ(within(b, e.pose_b, a, e.pose_a, margin), truth.squared <= square(margin))
          << "margin " << margin;
    }
  });
}

TEST(AgainstOracle, SingleTriangles) {
  for (int seed = 0; seed < rounds(2500) && !HasFailure(); ++seed) {
    check_encounter(hard_encounter(seed, 1));
  }
}

TEST(AgainstOracle, SoupsOfOneNode) {
  for (int seed = 0; seed < rounds(250) && !HasFailure(); ++seed) {
    check_encounter(hard_encounter(1'000'000 + seed, 12));
  }
}

TEST(AgainstOracle, SoupsOfSeveralLevels) {
  for (int seed = 0; seed < rounds(24) && !HasFailure(); ++seed) {
    check_encounter(hard_encounter(2'000'000 + seed, 150));
  }
}

TEST(AgainstOracle, SoupsThatFloatsCannotResolve) {
  for (int seed = 0; seed < rounds(12) && !HasFailure(); ++seed) {
    Encounter e = hard_encounter(3'000'000 + seed, 150);
    const Vec3 stray{e.size * 1e10, 0, 0};
    e.a.add(stray, stray, stray);
    e.b.add(-stray, -stray, -stray);
    check_encounter(e);
  }
}

// The padding has no room to spare where a corner of one curved mesh rests on a face of another.
TEST(AgainstOracle, BallsAtTheLastDoubleBeforeContact) {
  for (int seed = 0; seed < rounds(10) && !HasFailure(); ++seed) {
    Random random(seed);
    Encounter e{ball_soup(1, 4), ball_soup(0.7, 3), random.pose(5), {}, 1, std::to_string(seed)};
    const Shape a = e.a.surface(), b = e.b.surface();
    const Quat turn = random.rotation();
    const Vec3 way = detail::unit(random.point(1));
    const auto at = [&](double t) { return Pose(e.pose_a.xyz() + way * t, turn); };
    double hit = 1, clear = 2;
    for (int step = 0; step < 60; ++step) {
      const double middle = (hit + clear) / 2;
      (collide(a, e.pose_a, b, at(middle)) ? hit : clear) = middle;
    }
    for (const double t : {hit, clear}) {
      e.pose_b = at(t);
      check_encounter(e);
    }
  }
}

TEST(AgainstOracle, SelfIntersection) {
  for (int seed = 0; seed < rounds(150) && !HasFailure(); ++seed) {
    const Encounter e = hard_encounter(4'000'000 + seed, seed % 25 == 0 ? 100 : 10);
    SCOPED_TRACE(e.description);
    const Hulls hulls = hulls_of(e.a, {});
    Pairs expected;
    for (std::uint32_t i = 0; i < hulls.size(); ++i) {
      for (std::uint32_t j = i + 1; j < hulls.size(); ++j) {
        if (oracle::overstep(hulls[i], hulls[j])) expected.push_back({i, j});
      }
    }
    const Shape shape = e.a.surface();
    on_every_target(
        [&] { EXPECT_EQ(self_intersection(shape, e.pose_a).triangle_pairs, expected); });
  }
}

// The ray as far as the hit, less a little, meets nothing. A little further it meets the triangle.
void check_ray(const Encounter& e, const Hulls& hulls, const Ray& ray) {
  const Shape shape = e.a.surface();
  const std::optional<RayHit> hit = ray_cast(shape, e.pose_a, ray);
  const oracle::Point start = oracle::exact(ray.origin);
  const oracle::Point ahead = oracle::exact(ray.direction, Pose(ray.origin));
  const auto reaching = [&](double distance) -> oracle::Hull {
    const double step = oracle::root(oracle::squared_distance({start}, {ahead}));
    return {start, oracle::between(start, ahead, distance / step)};
  };
  const double slack = hit ? 2e-11 * magnitude(e.a, hit->feature.element, e.pose_a) : 0;
  if (!hit || hit->distance > slack) {
    const oracle::Hull clear = reaching(hit ? hit->distance - slack : 1e15 * e.size);
    for (const oracle::Hull& hull : hulls) EXPECT_FALSE(oracle::meet(clear, hull));
  }
  if (hit) {
    EXPECT_TRUE(oracle::meet(reaching(hit->distance + slack), hulls[hit->feature.element]));
    EXPECT_NEAR(detail::length(hit->normal), 1, 1e-15);
    EXPECT_LE(dot(hit->normal, detail::unit(ray.direction)), 1e-15);
  }
  on_every_target([&] {
    const std::optional<RayHit> again = ray_cast(shape, e.pose_a, ray);
    ASSERT_EQ(again.has_value(), hit.has_value());
    EXPECT_TRUE(!hit || (again->distance == hit->distance && again->feature == hit->feature));
  });
}

TEST(AgainstOracle, RaysThroughCornersAndAlongEdges) {
  for (int seed = 0; seed < rounds(300) && !HasFailure(); ++seed) {
    Encounter e = hard_encounter(5'000'000 + seed, seed % 10 == 0 ? 100 : 6);
    SCOPED_TRACE(e.description);
    Random random(seed);
    const auto corner = [&, count = static_cast<int>(e.a.vertices.size())] {
      return e.pose_a.apply(e.a.vertices[random.below(count)]);
    };
    if (seed % 20 == 0)
      e.a.add({e.size * 1e10, 0, 0}, {e.size * 1e10, 0, 0}, {e.size * 1e10, 0, 0});
    const Hulls hulls = hulls_of(e.a, e.pose_a);
    for (int i = 0; i < 5; ++i) {
      const Vec3 target = (corner() + corner()) / 2, way = target - corner();
      const Vec3 direction = way == Vec3{} || i == 0 ? random.point(e.size) : way;
      check_ray(e, hulls, {target - direction * (random.below(6) - 1.0), direction});
    }
  }
}

}  // namespace
}  // namespace abut::testing
