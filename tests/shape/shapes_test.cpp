#include <gtest/gtest.h>

#include <numbers>

#include "abut/abut.hpp"
#include "convex/hull.hpp"
#include "support/checks.hpp"
#include "support/oracle.hpp"
#include "support/soups.hpp"
#include "support/specimens.hpp"

namespace abut::testing {
namespace {

TEST(Shapes, BadSizesNameTheirField) {
  EXPECT_TRUE(fails_with("radius must not be negative", [] { sphere(-1); }));
  EXPECT_TRUE(fails_with("size must be finite", [] { box({1, NAN, 1}); }));
  EXPECT_TRUE(fails_with("length must be finite", [] { cone(1, INFINITY); }));
  EXPECT_TRUE(fails_with("radii must not be negative", [] { ellipsoid({1, 1, -1}); }));
  EXPECT_TRUE(fails_with("normal must not be zero", [] { halfspace({}, 1); }));
  EXPECT_TRUE(fails_with("offset must be finite", [] { halfspace({0, 0, 1}, NAN); }));
  EXPECT_TRUE(fails_with("points[1] must be finite", [] { convex({{}, {NAN, 0, 0}}); }));
  EXPECT_TRUE(
      fails_with("no finite mass", [] { mass_properties(compound({{halfspace({0, 0, 1}, 0)}})); }));
  EXPECT_TRUE(fails_with("would need more than", [] { tessellate(sphere(1), {.tolerance = 0}); }));
}

TEST(Shapes, OfAnySizeGiveFiniteAnswers) {
  for (const double size : {0.0, 1e-300, 1e-100, 1e100, 1e149}) {
    const std::vector<Shape> shapes{sphere(size),
                                    box({size, 0, size}),
                                    capsule(0, size),
                                    cylinder(size, 0),
                                    cone(size, 0),
                                    cone(size, size),
                                    ellipsoid({size, 0, size}),
                                    ellipsoid({size, size / 2, size / 4}),
                                    convex({{size, 0, 0}, {0, size, 0}, {0, 0, size}, {}})};
    for (const Shape& a : shapes) {
      EXPECT_TRUE(ray_cast(a, {}, {{0, 0, 3 * size}, {0, 0, -1}}).value().distance <=
                  3.000001 * size);
      for (const Shape& b : shapes) {
        const Contact found = contact(a, {}, b, Vec3{size / 3, 0, size / 7});
        EXPECT_TRUE(found.lower <= found.upper &&
                    std::isfinite(found.lower + found.upper + found.normal.x +
                                  found.points.at(0).point_a.x))
            << size;
        EXPECT_TRUE(collide(a, {}, b, {}));
        EXPECT_TRUE(size < 1e-150 || !collide(a, {}, b, Vec3{0, 3 * size, 0}));
      }
    }
  }
}

TEST(Shapes, BoundsMatchTheirExtents) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const Specimen s = make_specimen(round % specimen_kinds, 1, false, random);
    const Pose pose = round % 3 == 0 ? random.quarter_turns({1, 2, 3}) : random.pose(2);
    const auto [x, y, z] = detail::rotation_of(pose).row;
    EXPECT_TRUE(
        is_near(s.shape.bounds(pose).hi, pose.xyz() + Vec3{s.extent(x), s.extent(y), s.extent(z)}))
        << s.name;
    EXPECT_TRUE(is_near(s.shape.bounds(pose).lo,
                        pose.xyz() - Vec3{s.extent(-x), s.extent(-y), s.extent(-z)}))
        << s.name;
  }
  const Aabb floor = halfspace({0, 0, -2}, 2).bounds(Vec3{0, 0, 5});
  EXPECT_EQ(floor.lo.z, 4);
  EXPECT_EQ(floor.hi.z, detail::infinity);
}

// Turned lattices are full of points that are all but coplanar, on which a climb could stall.
TEST(Hull, HoldsEveryPointExactlyAndClimbsToTheTop) {
  Random random(2);
  for (int round = 0; round < rounds(30); ++round) {
    const Pose turn = round % 2 == 0 ? Pose() : random.pose(1);
    std::vector<Vec3> points(150);
    for (Vec3& p : points) {
      const Vec3 q = round % 3 == 0 ? random.direction() : random.lattice_point(6);
      p = turn.apply({q.x, q.y, round % 5 == 0 ? 0 : q.z});
    }
    const detail::Hull hull(points);
    oracle::Hull corners;
    for (const Vec3& v : hull.vertices()) corners.push_back(oracle::exact(v));
    for (int i = 0; i < 20; ++i) EXPECT_TRUE(oracle::meet({oracle::exact(points[i])}, corners));
    for (const Vec3& normal : hull.triangle_normals()) {
      const Vec3 d = detail::unit(random.point(std::pow(10, -random.real(0, 17))) +
                                  normal * (random.below(2) - 0.5));
      const double top = dot(d, std::ranges::max(points, {}, [d](Vec3 p) { return dot(d, p); }));
      EXPECT_NEAR(dot(d, hull.vertices()[hull.furthest(d, random.below(200))]), top, 1e-14);
    }
  }
}

// Two corners are a subnormal number apart, and the other two are 1e100 away.
TEST(Hull, OfTinyAndHugeEdgesTogetherIsATetrahedron) {
  const Vec3 far{5.7808610010921414e+99, -7.0399109290861055e+99, 4.1256878452672531e+99};
  const Vec3 first{-6.3107877112283327e-311, -1.1710860295558707e-310, -1.7881845290023126e-310};
  const Vec3 second{-1.1281359161563377e-310, -1.073925503500207e-310, -9.2592353211811267e-311};
  EXPECT_EQ(tessellate(convex({first, far, far * 2, second})).triangles.size(), 4U);
}

TEST(Mass, OfABoxAndOfTwoBallsIsTheTextbooks) {
  const MassProperties block = mass_properties(box({1, 2, 3}), 2);
  EXPECT_EQ(block.mass, 12);
  EXPECT_EQ(block.inertia, (std::array<double, 9>{13, 0, 0, 0, 10, 0, 0, 0, 5}));
  const MassProperties pair =
      mass_properties(compound({{sphere(1), Vec3{5, 5, 0}}, {sphere(1), Vec3{1, 1, 0}}}));
  EXPECT_DOUBLE_EQ(pair.volume, 8 * std::numbers::pi / 3);
  EXPECT_TRUE(is_near(pair.centre, {3, 3, 0}));
  EXPECT_TRUE(
      is_near(Vec3{pair.inertia[0], pair.inertia[1], pair.inertia[8]} / pair.mass, {4.4, -4, 8.4}));
}

TEST(Mass, OfAMeshLeavesOutCavitiesWhateverTheWinding) {
  Soup hollow = box_soup({0, 0, 0}, {4, 4, 4});
  hollow.add(box_soup({1, 1, 1}, {2, 2, 2}));
  std::swap(hollow.triangles[2][0], hollow.triangles[2][1]);
  hollow.triangles.push_back(hollow.triangles[5]);
  EXPECT_NEAR(mass_properties(hollow.solid()).volume, 63, 1e-12);
  EXPECT_NEAR(mass_properties(hollow.solid()).centre.x, (64 * 2 - 1.5) / 63, 1e-12);
  EXPECT_EQ(mass_properties(hollow.surface()).volume, 0);
}

// The closed forms and the integrals over triangles check each other.
TEST(Tessellation, IsClosedOutwardWithinItsToleranceAndWeighsTheSame) {
  Random random(3);
  for (const int kind : {0, 1, 2, 3, 4, 5, 6, 9}) {
    const Specimen s = make_specimen(kind, 1, true, random);
    SCOPED_TRACE(s.name);
    const Shape shape = compound({{s.shape, random.pose(1)}});
    const MeshData data = tessellate(shape, {.tolerance = 1e-3});
    const MassProperties exact = mass_properties(shape),
                         meshed =
                             mass_properties(mesh(data.vertices, data.triangles, {.solid = true}));
    double six_volumes = 0;
    for (const auto [a, b, c] : data.triangles)
      six_volumes += dot(cross(data.vertices[a], data.vertices[b]), data.vertices[c]);
    EXPECT_NEAR(six_volumes / 6, exact.volume, 0.01 * exact.volume);
    EXPECT_TRUE(is_near(meshed.centre, exact.centre, 1e-3));
    for (int i = 0; i < 9; ++i)
      EXPECT_NEAR(meshed.inertia[i], exact.inertia[i], 0.02 * exact.inertia[0]);
    for (std::size_t i = 0; i < data.triangles.size(); i += 37) {
      const auto [a, b, c] = data.triangles[i];
      const Vec3 middle = (data.vertices[a] + data.vertices[b] + data.vertices[c]) / 3;
      EXPECT_NEAR(contact(shape, {}, sphere(0), middle).signed_distance, -5e-4, 5.001e-4);
    }
  }
}

TEST(Segments, OfCurvedShapesAreAsLongAsTheirCircles) {
  const auto length_of = [](const Shape& a, const Shape& b, const Pose& pose) {
    double total = 0;
    for (const auto& [from, to] : intersection(a, {}, b, pose).segments)
      total += detail::length(to - from);
    return total / (2 * std::numbers::pi);
  };
  const Pose turned = Pose::from_rpy({0, 0, 8}, {0.3, 0.2, 0.1});
  EXPECT_NEAR(length_of(sphere(5), sphere(5), turned), 3, 1e-3);
  EXPECT_NEAR(length_of(cone(2, 4), halfspace({0, 0, 1}, 1), {}), 0.5, 1e-5);
  EXPECT_NEAR(length_of(sheet_soup(3).surface(), capsule(0.25, 2), Vec3{0.5, 0.45, 0}), 0.25, 1e-5);
  EXPECT_EQ(length_of(sphere(5), sphere(1), {}), 0);
}

TEST(Compound, NumbersItsLeavesDepthFirstCountingEmptyOnes) {
  const Shape inner = compound({{Shape()}, {sphere(1), Vec3{10, 0, 0}}});
  const Shape outer = compound({{sphere(1)}, {inner, Vec3{10, 0, 0}}, {sphere(1), Vec3{30, 0, 0}}});
  EXPECT_EQ(ray_cast(outer, {}, {{15, 0, 0}, {1, 0, 0}})->feature.part, 2U);
  EXPECT_EQ(distance(sphere(1), Vec3{40, 0, 0}, outer, {}).feature_b.part, 3U);
  EXPECT_TRUE(self_intersection(outer).segments.empty());
  EXPECT_FALSE(
      self_intersection(compound({{box({1, 1, 1})}, {box({1, 1, 1}), Vec3{0.5, 0.5, 0.5}}}))
          .segments.empty());
}

TEST(Clash, TakesPrimitivesToo) {
  const std::vector<Part> parts{
      {halfspace({0, 0, 1}, 0)}, {box({1, 1, 1}), Vec3{0, 0, 0.5}}, {sphere(1), Vec3{4, 0, 0.75}}};
  const ClashReport report = find_clashes(parts);
  ASSERT_EQ(report.clashes.size(), 2U);
  EXPECT_NEAR(report.clashes[0].depth, 0.25, 2e-3);
  EXPECT_EQ(report.clashes[1].kind, ClashClass::touching);
}

}  // namespace
}  // namespace abut::testing
