#include "curved/solid_surface.hpp"

#include <map>

#include "shape/curved.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "support/soups.hpp"

namespace abut::testing {
namespace {

constexpr double half_turn = std::numbers::pi;

Shape cut_from(const Shape& stock, const Shape& tool, const Pose& pose = {}) {
  return csg(CsgOp::subtract, {{stock}, {tool, pose}});
}

detail::Corners corners_in(const MeshData& data, Triangle t) {
  return {data.vertices[t[0]], data.vertices[t[1]], data.vertices[t[2]]};
}

// What a mesh measures, once it is seen to run along each edge as often one way as the other.
struct Hide {
  explicit Hide(const MeshData& data) : faces(data.triangles.size()) {
    EXPECT_TRUE(is_closed(data.vertices, data.triangles));
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> runs;
    detail::Moments moments;
    for (const Triangle& t : data.triangles) {
      const auto [a, b, c] = corners_in(data, t);
      moments.add_cone_over({a, b, c});
      area += detail::length(cross(b - a, c - a)) / 2;
      for (int i = 0; i < 3; ++i) {
        runs[std::minmax(t[i], t[detail::next(i)])] += t[i] < t[detail::next(i)] ? 1 : -1;
      }
    }
    EXPECT_TRUE(std::ranges::all_of(runs, [](const auto& run) { return run.second == 0; }));
    volume = moments.volume;
    euler = static_cast<int>(data.vertices.size() + faces - runs.size());
  }

  std::size_t faces;
  double volume = 0, area = 0;
  int euler = 0;
};

// `height` is the signed distance from the true surface.
void expect_follows(const Shape& shape, double tolerance, auto height) {
  const MeshData data = tessellate(shape, {tolerance});
  double at_corners = 0, within = 0;
  for (const Triangle& t : data.triangles) {
    const auto [a, b, c] = corners_in(data, t);
    at_corners = std::max(at_corners, std::abs(height(a)));
    for (const Vec3 p : {(a + b) / 2, (a + b + c) / 3})
      within = std::max(within, std::abs(height(p)));
  }
  EXPECT_LT(at_corners, 1e-11);
  EXPECT_LE(within, tolerance);
  EXPECT_GT(within, tolerance / 4);
}

TEST(SolidSurface, FlushCutsLeaveNoSkinAndFlatFacesHaveFewTriangles) {
  for (int seed = 0; seed < rounds(8); ++seed) {
    const Pose pose = seed == 0 ? Pose() : Random(seed).pose(10);
    const Shape step = csg(CsgOp::subtract,
                           {{box({2, 2, 2}), pose}, {box({1, 2, 1}), pose * Pose({0.5, 0, 0.5})}});
    const Hide hide(tessellate(step));
    EXPECT_NEAR(hide.volume, 6, 1e-11) << seed;
    EXPECT_NEAR(hide.area, 22, 1e-11) << seed;
    EXPECT_EQ(hide.faces, 20) << seed;
    const MassProperties mass = mass_properties(step);
    EXPECT_NEAR(mass.volume, 6, 1e-11) << seed;
    EXPECT_TRUE(is_near(mass.centre, pose.apply({-1.0 / 6, 0, -1.0 / 6}), 1e-11)) << seed;
  }
  EXPECT_TRUE(tessellate(cut_from(cylinder(1, 2), cylinder(1, 2))).triangles.empty());
}

TEST(SolidSurface, HullsKeepTheirVolume) {
  Random random(3);
  std::vector<Vec3> points(60);
  for (Vec3& point : points) point = random.direction();
  const Shape hull = convex(points);
  const Hide hide(tessellate(cut_from(box({3, 3, 3}), hull)));
  EXPECT_NEAR(hide.volume, 27 - mass_properties(hull).volume, 1e-11);
  EXPECT_EQ(hide.euler, 4);
}

TEST(SolidSurface, KeepsToTheToleranceAndToSharpEdges) {
  const Shape drilled = cut_from(box({4, 4, 2}), cylinder(1, 2));
  for (const double tolerance : {1e-2, 1e-4}) {
    expect_follows(drilled, tolerance, [](Vec3 p) {
      return std::max(
          {std::abs(p.x) - 2, std::abs(p.y) - 2, std::abs(p.z) - 1, 1 - std::hypot(p.x, p.y)});
    });
    const Hide hide(tessellate(drilled, {tolerance}));
    EXPECT_EQ(hide.euler, 0);
    EXPECT_NEAR(hide.area, 64 + 2 * half_turn, 10 * tolerance);
  }
  const auto from_ring = [](Vec3 p) { return std::hypot(std::hypot(p.x, p.y) - 2, p.z) - 0.5; };
  expect_follows(torus(2, 0.5), 3e-3, from_ring);
  expect_follows(implicit("(sqrt(x^2 + y^2) - 2)^2 + z^2 - 0.25", {{-3, -3, -3}, {3, 3, 3}}), 1e-3,
                 from_ring);
  for (const Shape& shape : {drilled, torus(2, 1), csg(CsgOp::unite, {{sphere(1)}})}) {
    EXPECT_TRUE(fails_with("more than 250000000 triangles", [&] { tessellate(shape, {1e-15}); }));
  }
}

TEST(SolidSurface, FindsThinWallsAndSmallHoles) {
  EXPECT_EQ(Hide(tessellate(cut_from(box({2, 2, 0.2}), cylinder(0.004, 1)), {0.01})).euler, 0);
  EXPECT_EQ(Hide(tessellate(cut_from(box({2, 2, 2}), sphere(0.004)), {0.01})).euler, 4);
  const Shape foil = cut_from(cylinder(1, 1), cylinder(0.9999, 2));
  EXPECT_EQ(Hide(tessellate(foil)).euler, 0);
  EXPECT_NEAR(mass_properties(foil).volume / (half_turn * (1 - 0.9999 * 0.9999)), 1, 1e-5);
}

TEST(SolidSurface, HasMaterialWhereAnExpressionIsUndefined) {
  // The slab x < 0.25, of which the half x < 0 is undefined; and a ball that is all undefined.
  const Aabb bounds{{-1, -1, -1}, {1, 1, 1}};
  EXPECT_NEAR(Hide(tessellate(implicit("sqrt(x) - 0.5", bounds), {0.01})).volume, 5, 1e-6);
  const Shape ball = implicit("sqrt(x^2 + y^2 + z^2 - 0.25) + 1", bounds);
  EXPECT_NEAR(Hide(tessellate(ball, {0.01})).volume, half_turn / 6, 0.01);
}

TEST(SolidMoments, AgreeWithClosedForms) {
  const Pose across = Pose::from_rpy({}, {half_turn / 2, 0, 0});
  const std::pair<Shape, double> cases[] = {
      {cut_from(box({4, 4, 2}), cylinder(1, 3)), 32 - 2 * half_turn},
      {cut_from(sphere(1), cylinder(0.6, 3)), half_turn * 1.6 * 1.6 * 1.6 / 6},  // A napkin ring.
      {csg(CsgOp::intersect, {{cylinder(1, 4)}, {cylinder(1, 4), across}}), 16.0 / 3},
      {csg(CsgOp::unite, {{box({2, 2, 1})}, {cylinder(1, 1), Pose({1, 0, 0})}}), 4 + half_turn / 2},
      {implicit("x^2 + y^2 - z", {{-2, -2, -1}, {2, 2, 1}}), half_turn / 2},
      {implicit("z - sin(3*x)*cos(y)/4", {{-1, -1, -1}, {1, 1, 1}}), 4}};
  for (const auto& [shape, volume] : cases) {
    EXPECT_NEAR(mass_properties(shape).volume, volume, 1e-6 * volume);
  }
  const Pose pose = Random(1).pose(2);
  for (const Shape& shape :
       {cone(1, 2), capsule(1, 2), ellipsoid({1, 2, 0.5}), torus(2, 0.5), torus(0.5, 1)}) {
    const MassProperties found = mass_properties(csg(CsgOp::unite, {{shape, pose}}));
    const MassProperties wanted = mass_properties(compound({{shape, pose}}));
    EXPECT_NEAR(found.volume, wanted.volume, 1e-6 * wanted.volume);
    EXPECT_TRUE(is_near(found.centre, wanted.centre, 1e-6));
    for (int i = 0; i < 9; ++i) {
      EXPECT_NEAR(found.inertia[i], wanted.inertia[i], 2e-6 * wanted.inertia[0]) << wanted.volume;
    }
  }
}

// On a lattice, faces are flush, edges coincide and round walls are tangent.
TEST(SolidMoments, WhatIsCutAndWhatIsLeftMakeTheWhole) {
  for (int seed = 0; seed < rounds(4); ++seed) {
    Random random(seed);
    const auto piece = [&] {
      const Vec3 size = random.lattice_point(3) + Vec3{1, 1, 1};
      const std::array shapes{box(size), sphere(size.x / 2), cylinder(size.x / 2, size.y),
                              cone(size.x / 2, size.y), torus(size.x / 2, size.y / 4)};
      return Part{shapes[random.below(5)], seed % 2 == 0
                                               ? random.quarter_turns(random.lattice_point(3) / 2)
                                               : random.pose(0.6)};
    };
    const std::vector<Part> pair{piece(), piece()};
    const Shape left = csg(CsgOp::subtract, pair);
    const double whole = mass_properties(pair[0].shape).volume, rest = mass_properties(left).volume;
    EXPECT_NEAR(rest + mass_properties(csg(CsgOp::intersect, pair)).volume, whole, 1e-6 * whole)
        << seed;
    if (rest == 0) continue;
    const Hide hide(tessellate(left, {0.01}));
    EXPECT_NEAR(hide.volume, rest, 0.01 * hide.area) << seed;
  }
}

TEST(SolidMoments, OfATorusOfAnyProportions) {
  const MassProperties ring = mass_properties(torus(3, 1));
  EXPECT_NEAR(ring.volume, 6 * half_turn * half_turn, 1e-13);
  EXPECT_NEAR(ring.inertia[8], ring.mass * (9 + 0.75), 1e-12);
  EXPECT_NEAR(ring.inertia[0], ring.mass * (4.5 + 0.625), 1e-12);
  EXPECT_NEAR(mass_properties(torus(0, 2)).inertia[4], mass_properties(sphere(2)).inertia[4],
              1e-12);
  for (const auto& [major, minor] :
       {std::pair(3.0, 1.0), {1, 1}, {0.5, 1}, {0, 1}, {1, 0}, {0, 0}}) {
    const MeshData data = tessellate(torus(major, minor), {0.01});
    EXPECT_FALSE(data.triangles.empty());
    if (minor == 0) continue;
    const Hide hide(data);
    EXPECT_NEAR(hide.volume, mass_properties(torus(major, minor)).volume, 0.01 * hide.area);
  }
}

}  // namespace
}  // namespace abut::testing
