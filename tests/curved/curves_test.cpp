#include "abut/curves.hpp"

#include "curved/bezier.hpp"
#include "curved/patches.hpp"
#include "expr/expression.hpp"
#include "support/checks.hpp"
#include "support/soups.hpp"

namespace abut::testing {
namespace {

using detail::length;
constexpr double whole_turn = 2 * std::numbers::pi;

NurbsPatch square_patch(double half) {
  return {1, 1, {{{-half, -half, 0}, {-half, half, 0}}, {{half, -half, 0}, {half, half, 0}}}};
}

// z = -x² - y² over [-1, 1]².
NurbsPatch dome_patch() {
  return {2,
          2,
          {{{-1, -1, -2}, {-1, 0, 0}, {-1, 1, -2}},
           {{0, -1, 0}, {0, 0, 2}, {0, 1, 0}},
           {{1, -1, -2}, {1, 0, 0}, {1, 1, -2}}}};
}

double summed_length(const Curves& found) {
  double sum = 0;
  for (const Curve& curve : found.curves) sum += curve.length;
  return sum;
}

// The trapezium rule is exact to rounding on a smooth periodic curve.
double ellipse_length(double a, double b) {
  double sum = 0;
  for (int i = 0; i < 400; ++i)
    sum += std::hypot(a * std::cos(whole_turn * i / 400), b * std::sin(whole_turn * i / 400));
  return sum * whole_turn / 400;
}

::testing::AssertionResult are_loops(const Curves& found, std::size_t count, double total) {
  return ::testing::AssertionResult(found.proved && found.curves.size() == count &&
                                    std::ranges::all_of(found.curves, &Curve::closed) &&
                                    std::abs(summed_length(found) - total) <= 1e-7 * total)
         << found.curves.size() << " curves, "
         << std::ranges::count_if(found.curves, &Curve::closed) << " closed, off by "
         << summed_length(found) - total << ", with " << found.doubts.size() << " doubts";
}

double gap_to_curves(const Curves& found, Vec3 point) {
  double gap = detail::infinity;
  for (const Curve& curve : found.curves)
    for (std::size_t i = 1; i < curve.points.size(); ++i)
      gap = std::min(gap, detail::segment_gap(point, curve.points[i - 1], curve.points[i]));
  return gap;
}

TEST(Curves, TwoSpheresMeetInOneCircleWithItsPreimages) {
  const NurbsPatch first = globe_patch(1), second = globe_patch(0.7);
  for (int seed = 0; seed < rounds(20); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double apart = random.real(0.31, 1.69), ahead = (apart * apart + 1 - 0.49) / (2 * apart);
    const double radius = std::sqrt(1 - ahead * ahead);
    const Pose a = random.pose(3), b(a.xyz() + random.direction() * apart, random.rotation());
    const Curves found = intersection_curves(nurbs(first), a, nurbs(second), b, {1e-4});
    ASSERT_TRUE(are_loops(found, 1, whole_turn * radius));
    const Curve& curve = found.curves[0];
    EXPECT_EQ(curve.points.front(), curve.points.back());
    for (std::size_t i = 1; i < curve.points.size(); ++i) {
      const Vec3 point = curve.points[i];
      EXPECT_TRUE(
          is_near(a.apply(spline_point(first, curve.uv_a[i][0], curve.uv_a[i][1])), point, 1e-9));
      EXPECT_TRUE(
          is_near(b.apply(spline_point(second, curve.uv_b[i][0], curve.uv_b[i][1])), point, 1e-9));
      EXPECT_LE(std::pow(length(point - curve.points[i - 1]), 2) / (8 * radius), 1e-4);
    }
    const Curves solid = intersection_curves(sphere(0.7), b, nurbs(first), a, {1e-4});
    ASSERT_TRUE(are_loops(solid, 1, whole_turn * radius));
    EXPECT_TRUE(solid.curves[0].uv_a.empty());
    EXPECT_EQ(solid.curves[0].uv_b.size(), solid.curves[0].points.size());
  }
}

TEST(Curves, RunThroughPolesAndAlongOrAgainstTheBordersOfSpans) {
  const double root = std::sqrt(0.5);
  const std::vector<std::pair<Vec3, double>> planes{{{0, 0, 1}, 0},
                                                    {{1, 0, 0}, 0},
                                                    {{0, 1, 0}, 0},
                                                    {{1, 1, 0}, 0},
                                                    {{3, 1, 0}, 0},
                                                    {{1, 0, 1}, 0},
                                                    {{1, 0, 1}, root},
                                                    {{3, 1, 2}, 2 / std::sqrt(14)},
                                                    {{1, 0, 0}, 0.3},
                                                    {{1, 1, 0}, root},
                                                    {{1, 1, 1}, std::sqrt(2.0 / 3)},
                                                    {{1, 1, 1}, std::sqrt(1.0 / 3)},
                                                    {{3, 1, 0}, 1e-7},
                                                    {{0, 0, 1}, 1e-9},
                                                    {{0, 0, 1}, 0.99999}};
  const Shape globe = nurbs(globe_patch(1)), sheet = nurbs(square_patch(2));
  for (int seed = 0; seed < rounds(3); ++seed) {
    const Pose frame = seed == 0 ? Pose{} : Random(seed).pose(2);
    for (const auto& [direction, offset] : planes) {
      SCOPED_TRACE(::testing::Message()
                   << seed << ": " << direction.x << direction.y << direction.z << " " << offset);
      const Vec3 n = detail::unit(direction);
      const Pose plane = frame * Pose(n * offset, {1 + n.z, -n.y, n.x, 0});
      const double circle = whole_turn * std::sqrt(1 - offset * offset);
      for (const Shape& other : {sheet, halfspace({0, 0, 1}, 0)})
        EXPECT_TRUE(are_loops(intersection_curves(globe, frame, other, plane), 1, circle));
    }
  }
}

TEST(Curves, TinyLoopIsFoundAndANearMissIsNot) {
  const Pose frame = Random(1).pose(2);
  for (const Shape& other : {nurbs(square_patch(1)), halfspace({0, 0, 1}, 0)}) {
    const auto at = [&](double height) {
      return intersection_curves(nurbs(dome_patch()), frame, other,
                                 frame * Pose({0.1, 0.2, height}), {1e-9});
    };
    EXPECT_TRUE(are_loops(at(-1e-5), 1, whole_turn * std::sqrt(1e-5)));
    EXPECT_TRUE(are_loops(at(1e-9), 0, 0));
    const Curves tangent = at(0);
    EXPECT_FALSE(tangent.proved);
    ASSERT_EQ(tangent.doubts.size(), 1);
    EXPECT_TRUE(detail::holds(tangent.doubts[0].bounds, frame.xyz()));
    EXPECT_LT(length(tangent.doubts[0].bounds.hi - tangent.doubts[0].bounds.lo), 1e-4);
  }
}

TEST(Curves, SolidsAreCutWhereTheirEquationsSay) {
  const Shape sheet = nurbs(square_patch(5));
  const Pose upright = Pose::from_rpy({}, {whole_turn / 4, 0, 0});
  const Pose tilted = Pose::from_rpy({}, {0.3, 0, 1});
  const Shape drilled = csg(CsgOp::subtract, {{box({2, 3, 1})},
                                              {cylinder(0.01, 1), Pose({0.3, 0.2, 0})},
                                              {box({1e-4, 1, 1}), Pose({-0.5, 1, 0})}});
  for (int seed = 0; seed < rounds(3); ++seed) {
    SCOPED_TRACE(seed);
    const Pose frame = seed == 0 ? Pose{} : Random(seed).pose(2);
    const auto cut = [&](const Shape& solid, const Pose& pose) {
      return intersection_curves(sheet, frame, solid, frame * pose);
    };
    EXPECT_TRUE(are_loops(cut(box({1, 2, 3}), tilted), 1, 2 + 4 / std::cos(0.3)));
    // This plane holds two of the cube's edges.
    EXPECT_TRUE(are_loops(cut(box({1, 1, 1}), Pose::from_rpy({}, {whole_turn / 8, 0, 0})), 1,
                          2 + 2 * std::sqrt(2)));
    EXPECT_TRUE(are_loops(cut(cylinder(1, 4), tilted), 1, ellipse_length(1, 1 / std::cos(0.3))));
    EXPECT_TRUE(are_loops(cut(cylinder(1, 4), upright), 1, 12));
    EXPECT_TRUE(are_loops(cut(capsule(1, 3), upright), 1, 6 + whole_turn));
    EXPECT_TRUE(are_loops(cut(cone(1, 2), {}), 1, whole_turn / 2));
    EXPECT_TRUE(are_loops(cut(ellipsoid({1, 2, 3}), upright), 1, ellipse_length(1, 3)));
    EXPECT_TRUE(are_loops(cut(torus(2, 0.5), Pose({0, 0, 0.3})), 2, 4 * whole_turn));
    EXPECT_TRUE(are_loops(cut(torus(2, 0.5), upright), 2, whole_turn));
    EXPECT_TRUE(are_loops(cut(drilled, {}), 2, 12 + 0.01 * whole_turn));
    // The plane of a face, beside the face itself.
    EXPECT_TRUE(are_loops(cut(box({1, 1, 1}), Pose({5.7, 0, 0.5})), 0, 0));
    // Villarceau's circles cross where the plane is tangent.
    const Curves circles = cut(torus(2, 0.5), Pose::from_rpy({}, {std::asin(0.25), 0, 0}));
    EXPECT_NEAR(summed_length(circles), 4 * whole_turn, 1e-4);
    EXPECT_EQ(circles.doubts.size(), 2);
  }
}

TEST(Curves, NarrowBumpOfAnImplicitSolidIsNotMissed) {
  // Beside the line x = 0, a pit a thousandth wide dips through the sheet.
  const Shape slope = implicit("x / 10 - z - 0.1 * exp(-1e6 * ((x - 0.5)^2 + (y - 0.3)^2))",
                               {{-2, -2, -2}, {2, 2, 2}});
  const Curves found = intersection_curves(nurbs(square_patch(1)), {}, slope, {});
  EXPECT_TRUE(found.proved);
  ASSERT_EQ(found.curves.size(), 2);
  const Curve& loop = found.curves[found.curves[0].closed ? 0 : 1];
  EXPECT_NEAR(loop.length, whole_turn * 1e-3 * std::sqrt(std::log(2)), 1e-6);
  EXPECT_NEAR(summed_length(found) - loop.length, 2, 1e-9);
}

TEST(Curves, EqualTubesBranchWhereTheyAreTangent) {
  const Shape tube = nurbs(tube_patch(1, 4));
  for (const double spin : {0.0, 0.4}) {
    const Pose across =
        Pose::from_rpy({}, {whole_turn / 4, 0, 0}) * Pose::from_rpy({}, {0, 0, spin});
    for (const Shape& other : {tube, cylinder(1, 4)}) {
      const Curves found =
          intersection_curves(tube, Pose::from_rpy({}, {0, 0, spin}), other, across);
      EXPECT_NEAR(summed_length(found), 2 * ellipse_length(1, std::sqrt(2)), 1e-4);
      EXPECT_FALSE(found.proved);
      for (const CurveDoubt& doubt : found.doubts) {
        EXPECT_NEAR(std::abs(doubt.bounds.lo.x), 1, 1e-4);
        EXPECT_LT(length(doubt.bounds.hi - doubt.bounds.lo), 1e-2);
      }
    }
  }
}

TEST(Curves, OverlapsAndSharedEdgesTakeLittleWork) {
  const auto work = [](const Shape& a, const Shape& b, const Pose& pose, Vec3 shared) {
    Counters counters;
    const Curves found = intersection_curves(a, {}, b, pose, {.counters = &counters});
    EXPECT_FALSE(found.proved);
    EXPECT_TRUE(std::ranges::any_of(found.doubts, [&](const CurveDoubt& doubt) {
      return detail::holds(doubt.bounds, shared);
    }));
    return counters.volume_tests;
  };
  const Shape globe = nurbs(globe_patch(1)), tube = nurbs(tube_patch(1, 2));
  const Shape sheet = nurbs(square_patch(1));
  EXPECT_LT(work(globe, globe, Random(1).pose(0), {0.6, 0, 0.8}), 50'000);
  EXPECT_LT(work(globe, sphere(1), {}, {0.6, 0, 0.8}), 50'000);
  EXPECT_LT(work(globe, tube, Random(2).pose(0), Random(2).pose(0).apply({1, 0, 0})), 200'000);
  EXPECT_LT(work(tube, tube, Pose({0, 0, 2}), {0.6, 0.8, 1}), 50'000);
  EXPECT_LT(work(sheet, sheet, Pose({0.5, 0.3, 0}), {}), 10);
  EXPECT_LT(work(sheet, box({1, 1, 1}), Pose({0, 0, 0.5}), {}), 50'000);

  // At an angle, a shared edge is a curve like any other, and a shared corner is a point.
  const Shape lid = nurbs(revolved_patch({{1, 1, 1}, {0, 1.5, 1}}, 1, {0, 0, 1, 1}));
  EXPECT_TRUE(are_loops(intersection_curves(tube, {}, lid, {}), 1, whole_turn));
  const Curves corner =
      intersection_curves(sheet, {}, sheet, Pose::from_rpy({2, 1, 1}, {whole_turn / 4, 0, 0}));
  ASSERT_EQ(corner.curves.size(), 1);
  ASSERT_EQ(corner.curves[0].points.size(), 1);
  EXPECT_TRUE(is_near(corner.curves[0].points[0], {1, 1, 0}, 1e-12));
}

TEST(Curves, RandomSheetsAgreeWithTheirMeshes) {
  const auto meshed = [](const Shape& shape) {
    MeshData data = tessellate(shape, {.tolerance = 1e-3});
    return mesh(std::move(data.vertices), std::move(data.triangles));
  };
  for (int seed = 0; seed < rounds(24); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Vec3> cloud(60);
    for (Vec3& point : cloud) point = random.direction() * 0.7;
    const Shape a = nurbs(random_sheet(random, seed % 5 == 0));
    const std::array others{nurbs(random_sheet(random)),
                            nurbs(random_sheet(random)),
                            nurbs(random_sheet(random)),
                            convex(cloud),
                            torus(0.6, 0.2),
                            cone(0.7, 1),
                            capsule(0.3, 1),
                            ellipsoid({0.9, 0.5, 0.1})};
    const Shape& b = others[seed % others.size()];
    const Pose pose =
        seed % 8 < 2 ? Pose::from_rpy(random.point(0.1), {0, 0, 1}) : random.pose(0.3);
    const Curves found = intersection_curves(a, {}, b, pose, {1e-5});
    EXPECT_TRUE(found.proved);
    // Where the surfaces are nearly tangent, a thousandth in a mesh moves its curves a long way.
    const Curves rough = intersection_curves(meshed(a), {}, meshed(b), pose);
    EXPECT_NEAR(summed_length(found), summed_length(rough), 0.15 + 0.02 * summed_length(rough));
    for (const Curve& curve : rough.curves)
      if (curve.length > 0.3) {
        EXPECT_LT(gap_to_curves(found, curve.points[curve.points.size() / 2]), 0.05);
      }
    const Curves mirrored = intersection_curves(b, pose, a, {}, {1e-3});
    EXPECT_EQ(mirrored.curves.size(), found.curves.size());
    EXPECT_NEAR(summed_length(mirrored), summed_length(found), 1e-4);
  }
}

TEST(Curves, PatchesAndEquationsAgreeOnRoundSolidsInLatticePoses) {
  // Such poses put curves through poles and corners, and along creases and borders.
  const auto both = [](int kind, double r) -> std::array<Shape, 2> {
    const double w = std::sqrt(0.5), h = 0.5 + r;
    const auto turned = [](const std::vector<Vec3>& profile, int degree,
                           const std::vector<double>& knots) {
      return nurbs(revolved_patch(profile, degree, knots));
    };
    if (kind == 0) return {nurbs(globe_patch(r)), sphere(r)};
    if (kind == 1)
      return {turned({{0, -1, 1}, {r, -1, 1}, {0, 1, 1}}, 1, {0, 0, 1, 2, 2}), cone(r, 2)};
    if (kind == 2) {
      return {turned({{0, -1, 1}, {r, -1, 1}, {r, 1, 1}, {0, 1, 1}}, 1, {0, 0, 1, 2, 3, 3}),
              cylinder(r, 2)};
    }
    return {
        turned({{0, -h, 1}, {r, -h, w}, {r, -0.5, 1}, {r, 0, 1}, {r, 0.5, 1}, {r, h, w}, {0, h, 1}},
               2, {0, 0, 0, 1, 1, 2, 2, 3, 3, 3}),
        capsule(r, 1)};
  };
  int compared = 0;
  for (int seed = 0; seed < rounds(60); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto a = both(seed % 4, 0.5 * (1 + random.below(3)));
    const auto b = both(seed / 4 % 4, 0.5 * (1 + random.below(3)));
    const Vec3 xyz = random.lattice_point(3) / 2;
    const Pose pose = Pose::from_rpy(xyz, random.lattice_point(8) * (whole_turn / 8));
    const Curves patches = intersection_curves(a[0], {}, b[0], pose, {1e-4});
    const Curves equations = intersection_curves(a[0], {}, b[1], pose, {1e-4});
    if (!patches.proved || !equations.proved) continue;
    ++compared;
    EXPECT_NEAR(summed_length(patches), summed_length(equations), 1e-4);
  }
  EXPECT_GT(compared, rounds(60) / 2);
}

TEST(Curves, ScaleDoesNotMatter) {
  for (const double scale : {1e-100, 1e100}) {
    const Shape globe = nurbs(globe_patch(scale));
    const Pose pose(Vec3{0.6, 0, 0.8} * scale, Random(3).rotation());
    for (const Shape& other : {globe, sphere(scale)})
      EXPECT_TRUE(are_loops(intersection_curves(globe, {}, other, pose), 1,
                            whole_turn * std::sqrt(0.75) * scale));
  }
}

TEST(Curves, PartsAreNamedAndOtherPairsAreChained) {
  const MeshData data = tessellate(box({1, 2, 1}));
  const Shape row = compound({{mesh(data.vertices, data.triangles), Pose({-2, 0, 0})},
                              {sphere(1), Pose({0, 9, 0})},
                              {nurbs(tube_patch(0.5, 1)), Pose({2, 0, 0})}});
  const Curves found = intersection_curves(nurbs(square_patch(4)), {}, row, {});
  ASSERT_EQ(found.curves.size(), 2);
  EXPECT_NEAR(found.curves[0].length, 6, 1e-9);
  EXPECT_TRUE(found.curves[0].closed && found.curves[0].uv_a.empty());
  EXPECT_EQ(found.curves[1].feature_b.part, 2);
  EXPECT_NEAR(found.curves[1].length, whole_turn / 2, 1e-9);

  EXPECT_TRUE(are_loops(intersection_curves(box({2, 2, 2}), {}, box({1, 1, 4}), {}), 2, 8));
  const Curves balls = intersection_curves(sphere(1), {}, sphere(1), Pose({0.6, 0, 0.8}), {1e-4});
  ASSERT_EQ(balls.curves.size(), 1);
  EXPECT_TRUE(balls.curves[0].closed && !balls.proved);
  EXPECT_NEAR(balls.curves[0].length, whole_turn * std::sqrt(0.75), 1e-3);
  EXPECT_TRUE(are_loops(intersection_curves({}, {}, row, {}), 0, 0));
}

TEST(Curves, GradientRangesHoldSampledGradients) {
  const auto function = detail::Expression::parse(
      "sin(x * y) / (2 + cos(z)) - sqrt(1 + x^2) * exp(y) + abs(z)^3 + min(x, max(y, z)) + log(3 - "
      "x)");
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    const Vec3 centre = random.point(1);
    const double half = std::pow(10, random.real(-4, 0));
    const Aabb range = function.gradient_over(detail::widened({centre, centre}, half));
    EXPECT_TRUE(detail::holds(range, function.at(centre + random.point(half)).gradient));
    EXPECT_LT(length(range.hi - range.lo), 2 + 200 * half);
  }
}

}  // namespace
}  // namespace abut::testing
