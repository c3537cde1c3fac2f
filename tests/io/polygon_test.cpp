#include "io/polygon.hpp"

#include <gtest/gtest.h>

#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "math/vector.hpp"

namespace abut::detail {
namespace {

using Points = std::vector<Vec3>;

std::pair<Outline, std::vector<Triangle>> split(const Points& points) {
  std::vector<std::uint32_t> corners(points.size());
  std::iota(corners.begin(), corners.end(), 0U);
  std::vector<Triangle> triangles(points.size() - 2);
  const Outline outline = triangulate(points, corners, triangles);
  return {outline, triangles};
}

// Signed areas always add up to the polygon's, so the unsigned ones do only if none is reversed.
void expect_area(const Points& p, double expected) {
  const auto [outline, triangles] = split(p);
  ASSERT_EQ(outline, Outline::simple);
  double area = 0;
  for (const auto& [a, b, c] : triangles) area += length(cross(p[b] - p[a], p[c] - p[a])) / 2;
  ASSERT_NEAR(area, expected, 1e-9 * expected);
}

void expect_area_from_every_corner(Points points, double expected) {
  for (const Pose& pose :
       {Pose{}, Pose({5, 6, 7}, {1, 1, 0, 0}), Pose({-9, 80, 3}, {1, 2, 3, 4})}) {
    for (Vec3& point : points) point = pose.apply(point);
    for (std::size_t i = 0; i < 2 * points.size(); ++i) {
      if (i == points.size()) std::reverse(points.begin(), points.end());
      std::rotate(points.begin(), points.begin() + 1, points.end());
      expect_area(points, expected);
    }
  }
}

TEST(Polygon, ConvexOneIsAFan) {
  const Points house{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 2}, {0, 1}};
  EXPECT_EQ(split(house).second,
            (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 5}}));
}

TEST(Polygon, ConcaveOnesKeepTheirArea) {
  const Points dart{{0, 0}, {2, 1}, {4, 0}, {2, 3}};
  expect_area_from_every_corner(dart, 6 - 2);
  const Points ell_with_repeats{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 1},
                                {1, 1}, {1, 2}, {0, 2}, {0, 0}};
  expect_area_from_every_corner(ell_with_repeats, 3);
  const Points keyhole{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0},
                       {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
  expect_area_from_every_corner(keyhole, 16 - 4);
  const Points joined_by_a_bent_line{{0, 0}, {1, 0}, {1, 1}, {2, 4}, {5, 1}, {5, 0},
                                     {6, 0}, {6, 1}, {5, 1}, {2, 4}, {1, 1}, {0, 1}};
  expect_area_from_every_corner(joined_by_a_bent_line, 2);
}

TEST(Polygon, SizeDoesNotMatter) {
  for (const double s : {1e-120, 1e120}) {
    const Points dart{{0, 0}, {2 * s, s}, {4 * s, 0}, {2 * s, 3 * s}};
    const auto [outline, triangles] = split(dart);
    EXPECT_EQ(outline, Outline::simple);
    for (const Triangle& t : triangles) EXPECT_EQ(std::count(t.begin(), t.end(), 1U), 1);
  }
}

TEST(Polygon, CrossedOnesAreReported) {
  EXPECT_EQ(split({{0, 0}, {1, 1}, {1, 0}, {0, 1}}).first, Outline::crossed);
  EXPECT_EQ(split({{0, 10}, {-6, -8}, {10, 3}, {-10, 3}, {6, -8}}).first, Outline::crossed);
  EXPECT_EQ(split({{0, 0}, {3, 0}, {1, 0}, {2, 0}}).first, Outline::simple);
}

// Grows a region cell by cell, each time pushing one edge of the outline out around a new cell.
// The outline meets itself along slits, at corners and around holes, and its area is the count.
Points grown_outline(std::mt19937& random, int tries, int& cells) {
  Points outline{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  std::map<std::pair<double, double>, bool> filled{{{0.5, 0.5}, true}};
  for (int i = 0; i < tries; ++i) {
    const std::size_t edge = random() % outline.size();
    const Vec3 a = outline[edge], b = outline[(edge + 1) % outline.size()];
    const Vec3 out{b.y - a.y, a.x - b.x}, centre = (a + b + out) / 2;
    if (!filled.emplace(std::pair{centre.x, centre.y}, true).second) continue;
    outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(edge) + 1, {a + out, b + out});
  }
  cells = static_cast<int>(filled.size());
  return outline;
}

TEST(Polygon, OutlinesThatTouchThemselvesKeepTheirArea) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    std::mt19937 random(seed);
    int cells = 0;
    Points outline = grown_outline(random, static_cast<int>(3 + seed % 200), cells);
    const Pose tilt =
        seed % 2 == 0 ? Pose{} : Pose::from_rpy({1, 2, 3}, {1.0 * seed, 0.3 * seed, 1});
    for (Vec3& point : outline) point = tilt.apply(point);
    ASSERT_NO_FATAL_FAILURE(expect_area(outline, cells));
  }
}

TEST(Polygon, HugeOnesStayWithinTheLimitOnWork) {
  constexpr int teeth = 10'000;
  Points comb{{2 * teeth, -1}}, star;
  for (int i = teeth; i > 0; --i) {
    comb.insert(comb.end(),
                {{2.0 * i, 100}, {2.0 * i - 1, 100}, {2.0 * i - 1, 0}, {2.0 * i - 2, 0}});
  }
  comb.push_back({0, -1});
  expect_area(comb, teeth * (100 + 2));
  // Each of the star's sectors is a triangle with sides 1 and 2 about the angle `step`.
  constexpr double step = std::numbers::pi / teeth;
  star.reserve(std::size_t{2} * teeth);
  for (int i = 0; i < 2 * teeth; ++i) {
    star.push_back(Vec3{std::cos(i * step), std::sin(i * step)} * (1 + i % 2));
  }
  expect_area(star, 2 * teeth * std::sin(step));
}

}  // namespace
}  // namespace abut::detail
