#include <gtest/gtest.h>

#include <numbers>

#include "abut/abut.hpp"
#include "clash/facets.hpp"
#include "support/checks.hpp"
#include "support/soups.hpp"

namespace abut::testing {
namespace {

// Under a motion that lines nothing up with an axis, and in both orders.
void expect_meeting(const Part& a, const Part& b, ClashClass kind, double depth,
                    double allowed = 1e-6) {
  const Pose moved = Random(2).pose(3);
  std::vector<Part> parts{{a.shape, moved * a.pose}, {b.shape, moved * b.pose}};
  for (int order = 0; order < 2; ++order, std::swap(parts[0], parts[1])) {
    const std::vector<Clash> clashes = find_clashes(parts).clashes;
    ASSERT_EQ(clashes.size(), 1U);
    EXPECT_EQ(to_string(clashes[0].kind), to_string(kind));
    EXPECT_NEAR(clashes[0].depth, depth, allowed);
  }
}

TEST(ClashOfShapes, HalfspacesMeetAsTheirPlanesSay) {
  const Part floor{halfspace({0, 0, 1}, 0)};
  expect_meeting(floor, floor, ClashClass::duplicate, 0);
  expect_meeting(floor, {halfspace({0, 0, 1}, -2)}, ClashClass::contained, 2);
  expect_meeting(floor, {halfspace({0, 0, -1}, 0.5)}, ClashClass::interfering, 0.5);
  expect_meeting(floor, {halfspace({0, 0, -1}, 0)}, ClashClass::touching, 0);
  const std::vector<Part> room{floor, {halfspace({1, 0, 0}, -50)}, {sphere(1), Vec3{0, 0, 5}}};
  EXPECT_EQ(find_clashes(room).clashes.at(0).kind, ClashClass::interfering);
}

TEST(ClashOfShapes, CurvedMatesTouchAndTheLeastOverlapInterferes) {
  // Each has its top at z = 0, and each guest its lowest point 0.5 below its origin.
  const std::vector<Part> hosts{{box({4, 4, 1}), Vec3{0, 0, -0.5}},
                                {box_soup({-2, -2, -1}, {2, 2, 0}).solid()},
                                {halfspace({0, 0, 1}, 0)},
                                {sphere(2), Vec3{0, 0, -2}}};
  const Pose lying =
      Pose::from_rpy({}, {0, std::numbers::pi / 2, 0}) * Pose::from_rpy({}, {0, 0, 1});
  const std::vector<Part> guests{{sphere(0.5), lying},
                                 {cylinder(0.5, 2), lying},
                                 {capsule(0.5, 1), lying},
                                 {compound({{ellipsoid({1, 0.7, 0.5})}, {box({3, 0.2, 0.2})}})}};
  for (std::size_t i = 0; i < hosts.size() * guests.size(); ++i) {
    SCOPED_TRACE(i);
    const Part &host = hosts[i / guests.size()], &guest = guests[i % guests.size()];
    for (const double sunk : {0.0, 1e-4}) {
      expect_meeting(host, {guest.shape, Pose({0, 0, 0.5 - sunk}) * guest.pose},
                     sunk > 0 ? ClashClass::interfering : ClashClass::touching, sunk);
    }
  }
}

TEST(ClashOfShapes, DeepOverlapsGetTheirClassWhateverTheFacets) {
  const Pose rolled = Pose::from_rpy({}, {0, 0, 0.02});
  expect_meeting({cylinder(1, 2)}, {cylinder(1, 2), rolled}, ClashClass::duplicate, 0);
  // The guest's surface reaches the host's centre, and touches the host's surface from inside.
  expect_meeting({sphere(1)}, {sphere(0.5), Vec3{0.3, 0.4, 0}}, ClashClass::contained, 1, 2e-3);
  expect_meeting({halfspace({0, 0, 1}, 0)}, {cone(1, 2), Vec3{0, 0, -3}}, ClashClass::contained, 4);
  // A speck whose centre is 0.02 inside a ball, which is less than the ball's facets sag.
  const Vec3 speck = Vec3{0.6, 0.48, 0.64} * 99.98;
  const std::vector<Part> hidden{{sphere(100)}, {box({0.01, 0.01, 0.01}), speck}};
  EXPECT_EQ(find_clashes(hidden).clashes.at(0).kind, ClashClass::contained);
  // The rod passes through the middle of a plate that is 1 thick.
  expect_meeting({box({9, 9, 1})}, {cylinder(0.1, 5)}, ClashClass::interfering, 0.5, 1e-4);
  expect_meeting({box({9, 9, 1})}, {convex({{0, 0, 0.25}, {1, 0, 3}, {-1, 1, 3}, {-1, -1, 3}})},
                 ClashClass::interfering, 0.25);
}

TEST(ClashOfShapes, AFlushFaceDoesNotHideADowelThatGoesIn) {
  const Shape plate = box_soup({0, 0, -1}, {4, 4, 0}).solid();
  Soup foot = box_soup({1, 1, 0}, {2, 2, 1});
  foot.vertices.push_back({2, 2, -0.5});  // In no triangle, so no part of it.
  expect_meeting({plate}, {foot.solid()}, ClashClass::touching, 0);
  Soup dowelled = box_soup({1, 1, 0}, {2, 2, 1});
  dowelled.add(box_soup({3, 3, -0.01}, {3.5, 3.5, 1}));
  expect_meeting({plate}, {dowelled.solid()}, ClashClass::interfering, 0.01);
}

TEST(ClashOfShapes, EqualPrimitivesShareTheirFacets) {
  const std::vector<Part> parts{{cylinder(1, 2)}, {cylinder(1, 2), Vec3{5, 0, 0}}, {cone(1, 2)}};
  const detail::Facets facets(parts, {});
  EXPECT_EQ(&facets.of(0), &facets.of(1));
  EXPECT_NE(&facets.of(0), &facets.of(2));
}

TEST(ClashOfShapes, RepeatedJointsKeepTheirOwnPlacesAndGaps) {
  std::vector<Part> parts;
  const std::array gaps{0.25, 0.25, 0.25 + 1e-9};
  Random random(3);
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const Pose place = Pose({20.0 * static_cast<double>(i), 0, 0}) * random.pose(1);
    parts.insert(parts.end(), {{sphere(1), place}, {sphere(1), place * Pose({2 + gaps[i], 0, 0})}});
  }
  const std::vector<Clash> clashes = find_clashes(parts, {.clearance = 1}).clashes;
  ASSERT_EQ(clashes.size(), gaps.size());
  for (const Clash& clash : clashes) {
    EXPECT_NEAR(clash.distance, gaps.at(clash.a / 2), 1e-12);
    EXPECT_TRUE(is_near(clash.point, (parts[clash.a].pose.xyz() + parts[clash.b].pose.xyz()) / 2));
  }
}

TEST(ClashOptions, AFilterChoosesPairsAndProgressCountsThem) {
  std::vector<Part> row(10, {sphere(1)});
  for (std::size_t i = 0; i < row.size(); ++i) row[i].pose = Vec3{1.5 * static_cast<double>(i)};
  std::vector<std::size_t> steps;
  const ClashReport report =
      find_clashes(row, {.filter = [](std::size_t a, std::size_t) { return a % 2 == 0; },
                         .on_progress =
                             [&](std::size_t done, std::size_t total) {
                               EXPECT_EQ(total, 5U);
                               steps.push_back(done);
                             }});
  ASSERT_EQ(report.clashes.size(), 5U);
  for (const Clash& clash : report.clashes) EXPECT_EQ(clash.a % 2, 0U);
  EXPECT_TRUE(std::ranges::is_sorted(steps));
  EXPECT_EQ(steps.back(), 5U);
  const auto cancel = [](std::size_t done, std::size_t) {
    if (done > 0) throw Error("cancelled");
  };
  EXPECT_TRUE(fails_with("cancelled", [&] { find_clashes(row, {.on_progress = cancel}); }));
}

}  // namespace
}  // namespace abut::testing
