#include <gtest/gtest.h>

#include "abut/abut.hpp"
#include "support/checks.hpp"
#include "support/soups.hpp"

namespace abut::testing {
namespace {

Shape block(Vec3 lo, Vec3 hi) { return box_soup(lo, hi).solid(); }

// The one clash between two shapes, which a common motion must not change.
Clash clash_of(const Shape& a, const Shape& b, const ClashOptions& options = {}) {
  const Clash plain = find_clashes(std::vector<Part>{{a}, {b}}, options).clashes.at(0);
  const Pose moved = Random(1).pose(3);
  const Clash swapped =
      find_clashes(std::vector<Part>{{b, moved}, {a, moved}}, options).clashes.at(0);
  EXPECT_EQ(swapped.kind, plain.kind);
  EXPECT_NEAR(swapped.depth, plain.depth, 1e-5);
  return plain;
}

TEST(Clash, ACornerPokedInIsAsDeepAsTheCorner) {
  Soup spike;
  const std::array<Vec3, 4> p{Vec3{0.4, 0.5, 0.9}, {0, 0, 3}, {1, 0, 3}, {0, 1, 3}};
  for (int i = 0; i < 4; ++i) spike.add(p[i], p[(i + 1) % 4], p[(i + 2) % 4]);
  const Clash clash = clash_of(block({}, {1, 1, 1}), spike.solid());
  EXPECT_EQ(clash.kind, ClashClass::interfering);
  EXPECT_NEAR(clash.depth, 0.1, 1e-12);
  EXPECT_TRUE(is_near(clash.point, p[0]));
}

TEST(Clash, DepthIsFoundWhereNoVertexIsInside) {
  const Clash flush = clash_of(block({}, {1, 1, 1}), block({0.75, 0, 0}, {1.75, 1, 1}));
  EXPECT_EQ(flush.kind, ClashClass::interfering);
  EXPECT_NEAR(flush.depth, 0.25, 1e-6);
  const Clash bars =
      clash_of(block({-5, -0.5, 0}, {7, 0.5, 1}), block({-0.5, -9, 0.8}, {0.5, 4, 2}));
  EXPECT_EQ(bars.kind, ClashClass::interfering);
  EXPECT_NEAR(bars.depth, 0.2, 1e-6);
}

TEST(Clash, ALowBumpIsMeasuredAmongThousandsOfFlushTriangles) {
  // Two slabs share a face, and a rib of the upper one, with no vertex in the lower, dips 0.01.
  Soup upper = box_soup({-1, 0.3, -0.01}, {2, 0.31, 0.5});
  for (int cell = 0; cell < 900; ++cell) {
    const Vec3 corner{(cell % 30) / 30.0, std::floor(cell / 30.0) / 30, 0};
    upper.add(box_soup(corner, corner + Vec3{0.03, 0.005, 1}));
  }
  const Clash clash = clash_of(block({0, 0, -1}, {1, 1, 0}), upper.solid());
  EXPECT_EQ(clash.kind, ClashClass::interfering);
  EXPECT_NEAR(clash.depth, 0.01, 1e-6);
}

TEST(Clash, MatesTouchWithinTheToleranceOnEitherSide) {
  for (const double gap : {-5e-4, 0.0, 5e-4}) {
    const Clash clash =
        clash_of(block({}, {1, 1, 1}), block({0.2, -1, 1 + gap}, {0.7, 2, 2}), {.tolerance = 1e-3});
    EXPECT_EQ(clash.kind, ClashClass::touching);
    EXPECT_NEAR(clash.distance - clash.depth, gap, 1e-4);
  }
}

TEST(Clash, APartInsideAnotherIsContainedUnlessItFillsACavity) {
  const Clash buried = clash_of(block({}, {4, 4, 4}), block({0, 1, 1}, {1, 2, 2}));
  EXPECT_EQ(buried.kind, ClashClass::contained);
  EXPECT_NEAR(buried.depth, 1, 1e-6);
  Soup hollow = box_soup({}, {4, 4, 4});
  hollow.add(box_soup({1, 1, 1}, {2, 2, 2}));
  EXPECT_EQ(clash_of(hollow.solid(), block({1, 1, 1}, {2, 2, 2})).kind, ClashClass::touching);
  EXPECT_EQ(clash_of(hollow.solid(), block({0.5, 0.5, 0.5}, {3, 3, 3})).kind,
            ClashClass::interfering);
}

TEST(Clash, TheSameShapeMeshedAnotherWayIsADuplicate) {
  EXPECT_EQ(clash_of(sheet_soup(3).surface(), sheet_soup(4).surface()).kind, ClashClass::duplicate);
  EXPECT_EQ(clash_of(block({}, {1, 1, 1}), block({1e-8, 0, 0}, {1, 1, 1})).kind,
            ClashClass::duplicate);
  EXPECT_EQ(clash_of(block({-1, -1, -1}, {1, 1, 1}), ball_soup(1, 6).solid()).kind,
            ClashClass::contained);
}

TEST(Clash, OpenSheetsInterfereOnlyIfTheyCutThrough) {
  const auto wall = [](double bottom) {
    return sheet_soup(2).moved([bottom](Vec3 v) { return Vec3{v.x, 0.3, v.y + bottom}; }).surface();
  };
  EXPECT_EQ(clash_of(sheet_soup(3).surface(), wall(-0.4)).kind, ClashClass::interfering);
  EXPECT_EQ(clash_of(sheet_soup(3).surface(), wall(-1e-9)).kind, ClashClass::touching);
}

TEST(Clash, SheetsCutThroughWhateverTheirTriangles) {
  for (const int cuts : {1, 2, 4, 41}) {
    const Soup floor = sheet_soup(cuts);
    const auto wall = [&floor](double bottom) {
      return floor.moved([bottom](Vec3 v) { return Vec3{v.x, 0.5, v.y + bottom}; }).surface();
    };
    EXPECT_EQ(clash_of(floor.surface(), wall(-0.5), {.tolerance = 0.05}).kind,
              ClashClass::interfering);
    EXPECT_EQ(clash_of(floor.surface(), wall(-0.5)).kind, ClashClass::interfering);
    EXPECT_EQ(clash_of(floor.surface(), wall(-0.04), {.tolerance = 0.05}).kind,
              ClashClass::touching);
  }
}

TEST(Clash, APegThatFillsItsHoleOnlyTouches) {
  Soup plate;
  for (int cell = 0; cell < 9; ++cell) {
    const Vec3 corner{1.0 * (cell % 3), std::floor(cell / 3.0), 0};
    if (cell != 4) plate.add(box_soup(corner, corner + Vec3{1, 1, 1}));
  }
  EXPECT_EQ(clash_of(plate.solid(), block({1, 1, -1}, {2, 2, 1})).kind, ClashClass::touching);
}

TEST(Clash, RoundingIsNoInterferenceEvenWithNoTolerance) {
  const Shape ball = ball_soup(1, 3).solid();
  EXPECT_EQ(
      clash_of(block({}, {10, 10, 10}), block({0, 0, 10}, {10, 10, 20}), {.tolerance = 0}).kind,
      ClashClass::touching);
  EXPECT_EQ(clash_of(ball, ball, {.tolerance = 0}).kind, ClashClass::duplicate);
}

TEST(Clash, AFoilOrAPartAcrossAnInnerWallIsContained) {
  const Shape host = block({}, {10, 10, 10});
  EXPECT_EQ(clash_of(host, block({1, 1, 9.9999}, {9, 9, 10}), {.tolerance = 0.01}).kind,
            ClashClass::contained);
  EXPECT_EQ(clash_of(host, block({1, 1, 10}, {9, 9, 10.0001}), {.tolerance = 0.01}).kind,
            ClashClass::touching);
  Soup halves = box_soup({}, {5, 10, 10});
  halves.add(box_soup({5, 0, 0}, {10, 10, 10}));
  EXPECT_EQ(clash_of(halves.solid(), block({3, 3, 3}, {7, 7, 7})).kind, ClashClass::contained);
}

TEST(Clash, ListsTheWorstFirstAndNothingBeyondTheClearance) {
  const Shape cube = block({}, {1, 1, 1});
  const std::vector<Part> row{{cube, Vec3{0, 0, 0}},     {cube, Vec3{1.25, 0, 0}},
                              {cube, Vec3{2.25, 0, 0}},  {cube, Vec3{3.125, 0, 0}},
                              {cube, Vec3{4.625, 0, 0}}, {}};
  const ClashReport report = find_clashes(row, {.clearance = 0.5});
  EXPECT_NEAR(report.tolerance, 1e-6 * std::sqrt(5.625 * 5.625 + 2), 1e-15);
  ASSERT_EQ(report.clashes.size(), 3U);
  const auto is = [&](std::size_t i, std::size_t a, std::string_view name) {
    const Clash& clash = report.clashes[i];
    return clash.a == a && clash.b == a + 1 && to_string(clash.kind) == name;
  };
  EXPECT_TRUE(is(0, 2, "interfering") && is(1, 1, "touching") && is(2, 0, "close"));
  EXPECT_EQ(report.clashes[2].distance, 0.25);
  EXPECT_EQ(report.clashes[2].point.x, 1.125);
  EXPECT_TRUE(fails_with("clearance", [&] { find_clashes(row, {.clearance = -1}); }));
}

}  // namespace
}  // namespace abut::testing
