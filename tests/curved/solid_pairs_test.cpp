// Curved shapes in `intersection`, `find_clashes` and the simulation's volumes, by closed forms.

#include "abut/clash.hpp"
#include "curved/patches.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/shared_volume.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace abut::testing {
namespace {

constexpr double once_round = 2 * std::numbers::pi;

Shape as_csg(const Shape& shape) { return csg(CsgOp::unite, {{shape}}); }

Shape triangles_of(const Shape& shape) {
  const MeshData data = tessellate(shape);
  return mesh(data.vertices, data.triangles, {.solid = true});
}

// 100 by 60 by 20, with a bore of radius 5 along z.
Shape bored_block() { return csg(CsgOp::subtract, {{box({100, 60, 20})}, {cylinder(5, 30)}}); }

// z = x² + y² over [-1, 1]².
Shape bowl_patch() {
  NurbsPatch patch{2, 2};
  for (const double x : {-1, 0, 1}) {
    patch.points.emplace_back();
    for (const double y : {-1, 0, 1})
      patch.points.back().push_back({x, y, 2 * (x * x + y * y - 1)});
  }
  return nurbs(patch);
}

// The surfaces cross in circles about z, all of one height.
void expect_circles(const Part& a, const Part& b, const std::vector<double>& radii, double z,
                    Tolerance tolerance = {}) {
  const Pose move = Random(7).pose(3), back = move.inverse();
  double total = 0, astray = 0;
  for (const auto& [from, to] :
       intersection(a.shape, move * a.pose, b.shape, move * b.pose, {tolerance}).segments) {
    total += detail::length(to - from);
    const Vec3 p = back.apply((from + to) / 2);
    double nearest = detail::infinity;
    for (const double radius : radii)
      nearest = std::min(nearest, std::hypot(std::hypot(p.x, p.y) - radius, p.z - z));
    astray = std::max(astray, nearest);
  }
  double wanted = 0;
  for (const double radius : radii) wanted += once_round * radius;
  EXPECT_NEAR(total, wanted, 1e-4 * wanted) << radii[0];
  EXPECT_LT(astray, 4 * tolerance.value_or(3e-6)) << radii[0];
}

TEST(CurvedSegments, FollowCirclesAgainstEveryKind) {
  const Pose below({0, 0, -4.7});
  const Shape slab = box({10, 10, 10}), cup = implicit("x^2 + y^2 - z", {{-2, -2, -1}, {2, 2, 2}});
  for (const Part& floor :
       {Part{halfspace({0, 0, 1}, 0.3)}, Part{slab, below}, Part{triangles_of(slab), below},
        Part{as_csg(slab), below}, Part{as_csg(halfspace({0, 0, 1}, 0.3))}}) {
    expect_circles({torus(1, 0.5)}, floor, {0.6, 1.4}, 0.3, 2e-5);
    expect_circles(floor, {bowl_patch()}, {std::sqrt(0.3)}, 0.3);
  }
  expect_circles({cup}, {sphere(std::sqrt(2.0))}, {1}, 1);
  expect_circles({as_csg(sphere(std::sqrt(2.0)))}, {cup}, {1}, 1, 2e-5);
  expect_circles({bowl_patch()}, {as_csg(cylinder(0.5, 4))}, {0.5}, 0.25);
  EXPECT_TRUE(intersection(torus(3, 1), {}, sphere(1.9), {}).segments.empty());
  EXPECT_TRUE(intersection(cup, {}, sphere(0.1), Pose({0, 0, 1})).segments.empty());
}

TEST(CurvedSegments, TurnTheCornersOfACut) {
  // The plane x = 3 cuts the bore 4 from its middle, and leaves two faces of 26 by 20.
  double total = 0;
  for (const auto& [from, to] :
       intersection(bored_block(), {}, halfspace({1, 0, 0}, 3), {}).segments)
    total += detail::length(to - from);
  EXPECT_NEAR(total, 4 * (26 + 20), 0.01);
}

Clash only_clash(const Part& a, const Part& b, double clearance = 0) {
  const Pose move = Random(5).pose(30);
  const std::array parts{Part{a.shape, move * a.pose}, Part{b.shape, move * b.pose}};
  const ClashReport report = find_clashes(parts, {.clearance = clearance});
  EXPECT_EQ(report.clashes.size(), 1);
  return report.clashes.at(0);
}

TEST(CurvedClash, AShaftIsClearMatedOrPressedInItsBore) {
  const Part block{bored_block()};
  for (const double length : {10, 20, 50}) {
    SCOPED_TRACE(length);
    const auto shaft = [&](double radius) {
      return Part{length > 10 ? cylinder(radius, length) : as_csg(cylinder(radius, length))};
    };
    const Clash loose = only_clash(block, shaft(4.99), 0.1);
    EXPECT_EQ(loose.kind, ClashClass::close);
    EXPECT_NEAR(loose.distance, 0.01, 1e-4);
    const Clash exact = only_clash(block, shaft(5));
    EXPECT_EQ(exact.kind, ClashClass::touching);
    EXPECT_LT(exact.depth, 1e-9);
    for (const double excess : {0.002, 1.0}) {
      const Clash tight = only_clash(shaft(5 + excess), block);
      EXPECT_EQ(tight.kind, ClashClass::interfering);
      EXPECT_NEAR(tight.depth, excess, 2e-5);
    }
  }
}

TEST(CurvedClash, FindsDuplicatesBurialsAndDents) {
  const Part ring{torus(3, 1)}, floor{halfspace({0, 0, 1}, 0)};
  EXPECT_EQ(only_clash(ring, {torus(3, 1)}).kind, ClashClass::duplicate);
  EXPECT_EQ(only_clash({bored_block()}, {bored_block()}).kind, ClashClass::duplicate);
  EXPECT_EQ(only_clash(ring, {sphere(0.5), Pose({3, 0, 0})}).kind, ClashClass::contained);
  EXPECT_EQ(only_clash(ring, {triangles_of(box({9, 9, 9}))}).kind, ClashClass::contained);
  EXPECT_EQ(only_clash(ring, {sphere(2)}).kind, ClashClass::touching);
  EXPECT_EQ(only_clash({ring.shape, Pose({0, 0, 1})}, floor).kind, ClashClass::touching);
  EXPECT_EQ(only_clash({bowl_patch()}, floor).kind, ClashClass::touching);
  for (const Part& low :
       {Part{as_csg(sphere(1)), Pose({0, 0, 0.9999})}, Part{bowl_patch(), Pose({0, 0, -0.0001})}}) {
    const Clash dent = only_clash(low, floor);
    EXPECT_EQ(dent.kind, ClashClass::interfering);
    EXPECT_NEAR(dent.depth, 0.0001, 1e-6);
  }
}

void expect_volume(const Part& a, const Part& b, double volume, double share) {
  const Pose move = Random(9).pose(3);
  std::vector<detail::SharedVolume> found;
  detail::find_shared_volumes(a.shape, move * a.pose, b.shape, move * b.pose, found);
  double sum = 0;
  Vec3 moment;
  for (const detail::SharedVolume& each : found) {
    sum += each.volume;
    moment = moment + move.inverse().apply(each.centroid) * each.volume;
    EXPECT_TRUE(is_near(move.inverse().apply(each.normal + move.xyz()), {0, 0, 1}, 0.3));
    EXPECT_GT(each.area, 0);
  }
  EXPECT_NEAR(sum / volume, 1, share) << volume;
  EXPECT_LT(std::hypot(moment.x, moment.y), share * sum) << volume;
}

TEST(CurvedVolume, GrowsWithTheDepthAsCapsAndSegmentsDo) {
  const Part floor{halfspace({0, 0, 1}, 0)}, ball{as_csg(sphere(1)), Pose({0, 0, -1})};
  const Shape washer = csg(CsgOp::subtract, {{cylinder(2, 2)}, {cylinder(1, 2)}});
  const auto cap = [](double h) { return std::numbers::pi * h * h * (3 - h) / 3; };
  for (const double depth : {1e-2, 1e-4}) {
    const Pose sunk({0, 0, 1 - depth});
    const double angle = 2 * std::acos(1 - depth), segment = (angle - std::sin(angle)) / 2;
    expect_volume(floor, {as_csg(box({1, 3, 2})), sunk}, 3 * depth, 1e-9);
    expect_volume(floor, {washer, sunk}, 1.5 * once_round * depth, 0.05);
    expect_volume({as_csg(box({9, 9, 2})), Pose({0, 0, -1})}, {sphere(1), sunk}, cap(depth), 0.05);
    expect_volume(ball, {sphere(1), sunk}, 2 * cap(depth / 2), 0.05);
    expect_volume(floor, {torus(2, 1), sunk}, 2 * once_round * segment, 0.05);
  }
}

TEST(CurvedMass, AnOpenSurfaceWeighsAsItsHullAndAClosedOneAsFilled) {
  std::string warning;
  // Between z = x² + y² and z = 2 over the square.
  EXPECT_NEAR(detail::rigid::mass_of({.shape = bowl_patch()}, warning).volume, 16.0 / 3, 0.02);
  EXPECT_NE(warning.find("its NURBS surface is open"), std::string::npos);
  warning.clear();
  EXPECT_NEAR(detail::rigid::mass_of({.shape = nurbs(globe_patch(1))}, warning).volume,
              2 * once_round / 3, 2e-3);
  EXPECT_EQ(warning, "");
}

}  // namespace
}  // namespace abut::testing
