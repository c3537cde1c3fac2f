#include "curved/bezier.hpp"

#include <map>

#include "curved/patch_surface.hpp"
#include "curved/patches.hpp"
#include "support/checks.hpp"

namespace abut::testing {
namespace {

using detail::Bezier;
using detail::bezier_spans;
using detail::length;

TEST(Bezier, SpansAgreeWithCoxDeBoorWithinTheirBounds) {
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const NurbsPatch patch = random_sheet(random, true);
    for (const Bezier& span : bezier_spans(patch)) {
      const auto truth = [&](long double u, long double v) {
        return spline_point(patch, (1 - u) * span.from[0] + u * span.to[0],
                            (1 - v) * span.from[1] + v * span.to[1]);
      };
      const double u = random.real(0.01, 0.99), v = random.real(0.01, 0.99), h = 1e-6;
      const detail::Tangents at = span.at(u, v);
      EXPECT_TRUE(is_near(at.point, truth(u, v), span.error));
      EXPECT_LT(span.error, 1e-13);
      EXPECT_TRUE(is_near(at.du, (truth(u + h, v) - truth(u - h, v)) / (2 * h), 1e-7));
      EXPECT_TRUE(is_near(at.dv, (truth(u, v + h) - truth(u, v - h)) / (2 * h), 1e-7));
      const double turn = random.real(0, 7), du = 0.01 * std::cos(turn), dv = 0.01 * std::sin(turn);
      EXPECT_LE(length(truth(u + du, v + dv) + truth(u - du, v - dv) - truth(u, v) * 2),
                span.bend * 1e-4);
    }
  }
}

TEST(Bezier, HalvesAndTrimsAreTheSameSurface) {
  for (int seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const Bezier whole = bezier_spans(random_sheet(random))[0];
    Bezier low = whole, high = whole, part = whole;
    detail::halve(whole.net, whole.columns, 0, low.net, high.net);
    EXPECT_TRUE(is_near(low.at(0.5, 0.3).point, whole.at(0.25, 0.3).point));
    EXPECT_TRUE(is_near(high.at(0.5, 0.3).point, whole.at(0.75, 0.3).point));
    detail::halve(whole.net, whole.columns, 1, low.net, high.net);
    EXPECT_TRUE(is_near(low.at(0.3, 0.2).point, whole.at(0.3, 0.1).point));
    EXPECT_TRUE(is_near(high.at(0.3, 0.2).point, whole.at(0.3, 0.6).point));
    detail::trim(part.net, part.columns, 0, 0.2, 0.6);
    detail::trim(part.net, part.columns, 1, 0.5, 0.9);
    EXPECT_TRUE(is_near(part.at(0.25, 0.75).point, whole.at(0.3, 0.8).point));
  }
}

TEST(Bezier, SphereIsExactWhateverTheScaleOfItsWeights) {
  for (const double scale : {1.0, 1e-300, 1e300}) {
    NurbsPatch patch = globe_patch(1e10);
    for (auto& row : patch.weights)
      for (double& weight : row) weight *= scale;
    const std::vector<Bezier> spans = bezier_spans(patch);
    ASSERT_EQ(spans.size(), 8);
    for (const Bezier& span : spans) EXPECT_NEAR(length(span.at(0.3, 0.8).point), 1e10, 1e-5);
  }
}

TEST(Bezier, FaultsNameTheirField) {
  const auto fails = [](std::string_view words, auto change) {
    NurbsPatch patch = globe_patch(1);
    change(patch);
    return fails_with(words, [&] { bezier_spans(patch); });
  };
  EXPECT_TRUE(fails("knots_u[3] is less than", [](auto& p) { p.knots_u[3] = -1; }));
  EXPECT_TRUE(fails("knots_v[3] repeats", [](auto& p) { p.knots_v[3] = 0; }));
  EXPECT_TRUE(fails("knots_v[0] must be finite", [](auto& p) { p.knots_v[0] = NAN; }));
  EXPECT_TRUE(fails("knots_u must have 12 numbers", [](auto& p) { p.knots_u.clear(); }));
  EXPECT_TRUE(fails("knots_v[5] must be greater",
                    [](auto& p) { p.degree_v = 3, p.knots_v = {0, 0, 0, 1, 1, 1, 2, 2, 2}; }));
  EXPECT_TRUE(fails("weights[1][2] must be positive", [](auto& p) { p.weights[1][2] = 0; }));
  EXPECT_TRUE(fails("weights must be within", [](auto& p) { p.weights[1][2] = 1e-99; }));
  EXPECT_TRUE(fails("weights[4] must have 5", [](auto& p) { p.weights[4].pop_back(); }));
  EXPECT_TRUE(fails("points[2] must have 5", [](auto& p) { p.points[2].pop_back(); }));
  EXPECT_TRUE(fails("points[2][1] must be finite", [](auto& p) { p.points[2][1].y = NAN; }));
  EXPECT_TRUE(fails("points must have at least 3 rows", [](auto& p) { p.points.clear(); }));
  EXPECT_TRUE(fails("degree must be from 1 to 25", [](auto& p) { p.degree_v = 26; }));

  NurbsPatch tube = tube_patch(1, 2);
  tube.knots_v.clear();
  EXPECT_EQ(bezier_spans(tube).size(), 4);
}

TEST(PatchSurface, SphereIsClosedAndWithinTolerance) {
  for (const double tolerance : {0.1, 1e-3}) {
    const MeshData mesh = detail::tessellate_spans(bezier_spans(globe_patch(1)), tolerance);
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
    for (const auto& [i, j, k] : mesh.triangles) {
      const Vec3 a = mesh.vertices[i], b = mesh.vertices[j], c = mesh.vertices[k];
      EXPECT_NEAR(length(a), 1, 1e-14);
      EXPECT_GT(dot(cross(b - a, c - a), a), 1e-9);
      for (const Vec3 point : {(a + b + c) / 3, (a + b) / 2, (b + c) / 2, (a + c) / 2})
        EXPECT_GE(length(point), 1 - tolerance);
      ++edges[{i, j}], ++edges[{j, k}], ++edges[{k, i}];
    }
    for (const auto& [edge, count] : edges)
      EXPECT_TRUE(count == 1 && edges.contains({edge.second, edge.first}));
    EXPECT_LT(mesh.triangles.size(), 60 / tolerance);
  }
}

TEST(PatchSurface, TubeIsNotCutAlongItsAxis) {
  const std::vector<Bezier> spans = bezier_spans(tube_patch(1, 100));
  const MeshData mesh = detail::tessellate_spans(spans, 1e-4);
  for (const Vec3& vertex : mesh.vertices) EXPECT_NEAR(std::abs(vertex.z), 50, 1e-12);
  // A polygon within 1e-4 of the unit circle has at least 223 sides.
  EXPECT_GE(mesh.triangles.size(), 2 * 223);
  EXPECT_LE(mesh.triangles.size(), 4 * 223);
  EXPECT_TRUE(fails_with("would need more than",
                         [] { detail::tessellate_spans(bezier_spans(globe_patch(1)), 1e-12); }));
}

}  // namespace
}  // namespace abut::testing
