// Whole deforming meshes, against twins that try every pair of elements.

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/motions.hpp"

namespace abut::testing {
namespace {

using VertexSet = std::set<std::uint32_t>;
using ImpactTimes = std::map<std::array<VertexSet, 2>, double>;

// Each vertex, edge and face as a mesh of its own.
std::map<VertexSet, Sweep> loose_elements(const Soup& from, const Soup& to) {
  std::map<VertexSet, Sweep> elements;
  for (const auto [u, v, w] : from.triangles) {
    for (const Triangle& t :
         {Triangle{u, v, w}, {u, v, v}, {v, w, w}, {w, u, u}, {u, u, u}, {v, v, v}, {w, w, w}})
      elements[{t.begin(), t.end()}] = deforming({from.vertices, {t}}, {to.vertices, {t}});
  }
  return elements;
}

// Every vertex with every face, and every edge with every edge.
ImpactTimes try_every_pair(const std::map<VertexSet, Sweep>& as,
                           const std::map<VertexSet, Sweep>& bs, double margin) {
  ImpactTimes times;
  for (const auto& [i, a] : as) {
    for (const auto& [j, b] : bs) {
      const bool neighbours = std::ranges::find_first_of(i, j) != i.end();
      if (i.size() + j.size() != 4 || (&as == &bs && (neighbours || j < i))) continue;
      if (const auto impact = time_of_impact(a, b, {.margin = margin}))
        times[{i, j}] = impact->time;
    }
  }
  return times;
}

void expect_times(const std::vector<Impact>& all, const ImpactTimes& expected, bool self) {
  EXPECT_TRUE(std::ranges::is_sorted(all, {}, &Impact::time));
  ImpactTimes found;
  for (const Impact& impact : all) {
    std::array pair{VertexSet(impact.corners_a.begin(), impact.corners_a.end()),
                    VertexSet(impact.corners_b.begin(), impact.corners_b.end())};
    if (self) std::ranges::sort(pair);
    EXPECT_TRUE(found.emplace(pair, impact.time).second) << "a pair is listed twice";
    EXPECT_TRUE(impact.converged);
  }
  EXPECT_FALSE(expected.empty());
  ASSERT_EQ(found.size(), expected.size());
  for (const auto& [pair, time] : expected) EXPECT_NEAR(found.at(pair), time, 1e-8);
}

// Each triangle gets vertices of its own.
Soup unwelded(const Soup& soup) {
  Soup loose;
  loose.add(soup);
  return loose;
}

TEST(AllImpacts, OfDeformingMeshesAreThoseOfEachPairOfElements) {
  for (int seed = 0; seed < rounds(6) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto lifted = [](const Soup& soup, double z) {
      return soup.moved([z](Vec3 p) { return p + Vec3{0.5, 0.5, z}; });
    };
    const Soup sheet = shaken(welded(sheet_soup(4)), 0.05, random),
               ball = welded(ball_soup(0.4, 2));
    const Soup sheet_end = seed % 3 == 0 ? sheet : shaken(sheet, 0.3, random);
    const Soup ball_start = lifted(ball, 0.6), ball_end = shaken(lifted(ball, -0.1), 0.2, random);
    const Sweep a = seed % 3 == 0 ? Sweep{sheet.surface()} : deforming(sheet, sheet_end);
    const Sweep b = deforming(ball_start, ball_end);
    const ImpactOptions options{.margin = 0.02 * (seed % 2)};
    const std::vector<Impact> all = all_impacts(a, b, options);
    expect_times(all,
                 try_every_pair(loose_elements(sheet, sheet_end),
                                loose_elements(ball_start, ball_end), options.margin),
                 false);
    EXPECT_NEAR(time_of_impact(a, b, options).value().time, all.at(0).time, 1e-10);
    EXPECT_NEAR(time_of_impact(b, a, options).value().time, all.at(0).time, 1e-10);
  }
}

TEST(AllSelfImpacts, AreThoseOfEachPairOfElementsThatShareNoCorner) {
  for (int seed = 0; seed < rounds(6) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Soup from = welded(seed % 3 == 0 ? ball_soup(0.5, 2) : sheet_soup(4));
    const Soup to = shaken(from, 0.6, random);
    const ImpactOptions options{.margin = 0.02 * (seed % 2)};
    const std::map<VertexSet, Sweep> elements = loose_elements(from, to);
    const std::vector<Impact> all = all_self_impacts(deforming(from, to), options);
    expect_times(all, try_every_pair(elements, elements, options.margin), true);
    for (const Sweep& sweep : {deforming(from, to), deforming(unwelded(from), unwelded(to))})
      EXPECT_NEAR(time_of_self_impact(sweep, options).value().time, all.at(0).time, 1e-10);
  }
}

TEST(SelfImpact, NeverHappensToASheetThatStretchesBendsOrMovesRigidly) {
  Random random(1);
  for (const Soup& sheet : {welded(sheet_soup(12)), unwelded(sheet_soup(12))}) {
    const Soup stretched = sheet.moved([](Vec3 p) { return Vec3{3 * p.x + p.y, p.y / 2, 0}; });
    const Soup bent = sheet.moved([](Vec3 p) { return Vec3{p.x, p.y, std::sin(5 * p.x) * p.y}; });
    for (const Sweep& sweep : {deforming(sheet, stretched), deforming(sheet, bent),
                               Sweep{bent.surface(), random.pose(1), random.pose(1)}, Sweep{}}) {
      EXPECT_TRUE(is_clear(time_of_self_impact(sweep)));
      EXPECT_TRUE(all_self_impacts(sweep, {.margin = 1e-3}).empty());
    }
  }
}

// Two layers of one mesh, 1 apart, close at a speed of 2.
TEST(SelfImpact, OfTwoLayersIsAtTheirGapOverTheirSpeed) {
  Soup layers = sheet_soup(3);
  layers.add(sheet_soup(4).moved([](Vec3 p) { return p + Vec3{0.11, 0.07, 1}; }));
  const Sweep sweep = deforming(layers, layers.moved([](Vec3 p) { return Vec3{p.x, p.y, -p.z}; }));
  EXPECT_TRUE(hits_at(time_of_self_impact(sweep), 0.5));
  EXPECT_TRUE(hits_at(time_of_self_impact(sweep, {.margin = 0.01}), 0.495));
}

TEST(DeformingImpacts, HaveTheSameBitsOnEveryTargetAndThreadCount) {
  Random random(2);
  const Soup sheet = welded(sheet_soup(48));
  const Soup above = sheet.moved([](Vec3 p) { return p + Vec3{0.003, 0.007, 0.02}; });
  const Sweep a = deforming(sheet, shaken(sheet, 0.014, random));
  const Sweep b = deforming(above, shaken(above, 0.014, random));
  const Sweep ball{ball_soup(0.3, 4).surface(), Vec3{0.5, 0.5, 0.4},
                   Pose({0.5, 0.5, 0.29}, random.rotation())};
  const auto everything = [&](int threads) {
    const ImpactOptions options{.threads = threads};
    std::vector<Impact> all{time_of_self_impact(a, options).value()};
    for (const Sweep& other : {b, ball}) {
      all.push_back(time_of_impact(a, other, options).value());
      std::ranges::copy(all_impacts(a, other, options), std::back_inserter(all));
    }
    std::ranges::copy(all_self_impacts(a, options), std::back_inserter(all));
    return all;
  };
  const auto same = [](const Impact& x, const Impact& y) { return identical(x, y); };
  const std::vector<Impact> expected = everything(1);
  on_every_target([&] { EXPECT_TRUE(std::ranges::equal(everything(2), expected, same)); });
}

// Each of the 3,200 triangles starts within the margin of every other.
TEST(DeformingImpacts, AtTimeZeroTakeFewTestsAndAreTheSameOnAnyThreads) {
  const Soup sheet = welded(sheet_soup(40));
  const Soup above = sheet.moved([](Vec3 p) { return p + Vec3{0, 0, 0.1}; });
  const Sweep cloth = deforming(above, sheet);
  for (const std::optional<Sweep>& other :
       std::vector<std::optional<Sweep>>{{}, Sweep{sheet.surface()}, deforming(sheet, above)}) {
    const auto first_on = [&](int threads) {
      Counters counters;
      const ImpactOptions options{.margin = 2, .counters = &counters, .threads = threads};
      const std::optional<Impact> impact =
          other ? time_of_impact(cloth, *other, options) : time_of_self_impact(cloth, options);
      EXPECT_TRUE(hits_at(impact, 0));
      EXPECT_LT(counters.primitive_tests, 100 * sheet.triangles.size());
      return impact.value();
    };
    const Impact expected = first_on(1);
    on_every_target([&] { EXPECT_TRUE(identical(first_on(2), expected)); });
  }
}

TEST(DeformingImpacts, FindWhatIsBuriedInASolid) {
  Random random(3);
  const Soup room = welded(box_soup({-9, -9, -9}, {9, 9, 9})), sheet = sheet_soup(2);
  const Sweep flapping = deforming(sheet, shaken(sheet, 1, random));
  const Sweep heaving{.shape = room.solid(),
                      .end_shape = room.solid().with_vertices(shaken(room, 1, random).vertices)};
  for (const Sweep& solid : {heaving, Sweep{room.solid()}, Sweep{sphere(9)}})
    EXPECT_TRUE(hits_at(time_of_impact(flapping, solid), 0));
  EXPECT_TRUE(hits_at(time_of_impact(heaving, {sphere(1)}), 0));
  EXPECT_TRUE(is_clear(time_of_impact(flapping, {room.surface()})));
}

TEST(PointImpacts, AreThoseOfEachPointAsASphereOfNoSize) {
  for (int seed = 0; seed < rounds(4) && !HasFailure(); ++seed) {
    Random random(seed);
    for (const Figure& figure : every_figure(1, random)) {
      SCOPED_TRACE(figure.name + ", seed " + std::to_string(seed));
      Sweep obstacle{figure.shape, random.pose(0.2)};
      if (seed % 4 > 1) obstacle.end_pose = random.pose(0.2);
      if (seed % 2 == 1 && !figure.soup.vertices.empty())
        obstacle.end_shape = figure.shape.with_vertices(shaken(figure.soup, 0.2, random).vertices);
      std::vector<Vec3> starts(24), ends(24);
      for (Vec3& p : starts) p = random.point(1.5);
      for (Vec3& p : ends) p = random.point(0.5);
      ends[0] = starts[0];
      const ImpactOptions options{.margin = 0.1 * random.below(2)};
      const auto impacts = point_impacts(starts, ends, obstacle, options);
      ASSERT_EQ(impacts.size(), starts.size());
      for (std::size_t i = 0; i < starts.size(); ++i) {
        const auto expected = time_of_impact({sphere(0), starts[i], ends[i]}, obstacle, options);
        ASSERT_EQ(impacts[i].has_value(), expected.has_value());
        if (!expected) continue;
        EXPECT_NEAR(impacts[i]->time, expected->time, figure.curved ? 1e-4 : 1e-9);
        EXPECT_TRUE(expected->time == 0 || dot(impacts[i]->normal, expected->normal) > 0.99);
      }
    }
  }
}

// They fall on the sheet's vertices, edges and faces.
TEST(PointImpacts, NeverSlipBetweenTriangles) {
  std::vector<Vec3> starts, ends;
  for (const Vec3& p : welded(sheet_soup(16)).vertices) {
    starts.push_back(p + Vec3{0.5, -0.25, 1});
    ends.push_back(p - Vec3{1.5, -0.75, 3});
  }
  for (const auto& impact : point_impacts(starts, ends, {sheet_soup(4).surface()}))
    EXPECT_TRUE(hits_at(impact, 0.25));
  EXPECT_TRUE(point_impacts({}, {}, {sphere(1)}).empty());
}

TEST(DeformingImpacts, NameTheFieldThatIsWrong) {
  const Soup sheet = welded(sheet_soup(2));
  Soup rewired = sheet;
  rewired.triangles[0] = rewired.triangles[1];
  for (const Shape& end : {sheet_soup(3).surface(), rewired.surface(), sphere(1), Shape()}) {
    const Sweep sweep{.shape = sheet.surface(), .end_shape = end};
    EXPECT_TRUE(fails_with("end_shape", [&] { time_of_impact(sweep, {sphere(1)}); }));
    EXPECT_TRUE(fails_with("end_shape", [&] { all_self_impacts(sweep); }));
  }
  const Sweep melting{.shape = sphere(1), .end_shape = sheet.surface()};
  EXPECT_TRUE(fails_with("end_shape", [&] { time_of_impact({}, melting); }));
  EXPECT_TRUE(fails_with("mesh", [&] { time_of_self_impact({sphere(1)}); }));
  EXPECT_TRUE(
      fails_with("margin", [&] { time_of_self_impact({sheet.surface()}, {.margin = -1}); }));

  const std::vector<Vec3> one(1), two(2), bad{{0, std::nan(""), 0}};
  EXPECT_TRUE(fails_with("ends", [&] { point_impacts(one, two, {sphere(1)}); }));
  EXPECT_TRUE(fails_with("starts", [&] { point_impacts(bad, one, {sphere(1)}); }));
  EXPECT_TRUE(fails_with("ends", [&] { point_impacts(one, bad, {sphere(1)}); }));

  // A mesh that was made apart will do, if it has the same triangles.
  const Soup raised = sheet.moved([](Vec3 p) { return p + Vec3{0, 0, 4}; });
  const Sweep rising{.shape = sheet.surface(), .end_shape = raised.surface()};
  EXPECT_TRUE(hits_at(time_of_impact(rising, {sphere(1), Vec3{0.4, 0.4, 2}}), 0.25));
}

}  // namespace
}  // namespace abut::testing
