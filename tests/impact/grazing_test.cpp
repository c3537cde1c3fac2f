// Motions that stay close for long, on which a first-order bound would stall.

#include <gtest/gtest.h>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/motions.hpp"

namespace abut::testing {
namespace {

using std::numbers::pi;

// A box of this size about its origin, as a primitive, a hull, a surface and a solid mesh.
std::vector<Shape> box_in_every_form(Vec3 size) {
  const Soup soup = box_soup(size / -2, size / 2);
  return {box(size), convex(soup.vertices), soup.surface(), soup.solid()};
}

// Each has its top in z = 0.
std::vector<Part> floor_in_every_form() {
  std::vector<Part> floors{{halfspace({0, 0, 1}, 0)}};
  for (const Shape& slab : box_in_every_form({20, 20, 1}))
    floors.push_back({slab, Vec3{0, 0, -0.5}});
  const auto spread = [](Vec3 p) { return p * 20 - Vec3{10, 10, 0}; };
  floors.push_back({sheet_soup(8).moved(spread).surface()});
  return floors;
}

// The body starts `height` above each floor, and sinks by half of that, and then by twice that.
void check_skimming(const Shape& shape, const Pose& resting, Vec3 angular, double height,
                    const ImpactOptions& options = {}) {
  int form = 0;
  for (const Part& floor : floor_in_every_form()) {
    for (const Pose& frame : {Pose(), Random(1).pose(3)}) {
      SCOPED_TRACE(::testing::Message() << "floor " << form++ / 2 << ", height " << height);
      const auto sinking_by = [&](double drop) {
        const detail::Mat3 turn = detail::rotation_of(frame);
        return time_of_impact({floor.shape, frame * floor.pose},
                              {.shape = shape,
                               .pose = frame * Pose(Vec3{-3, -1, height}) * resting,
                               .velocity = Velocity{turn * Vec3{6, 2, -drop}, turn * angular}},
                              options);
      };
      EXPECT_TRUE(is_clear(sinking_by(0)));
      EXPECT_TRUE(is_clear(sinking_by(height / 2)));
      const double slack = options.tolerance.value_or(1e-11) / height;
      EXPECT_TRUE(hits_at(sinking_by(2 * height), 0.5 + 1e-14 / height, slack));
    }
  }
}

TEST(Grazing, ABoxSlidesAndSpinsJustAboveAFloor) {
  for (const Shape& shape : box_in_every_form({1, 2, 1})) {
    for (const double spin : {0.0, 2.0, 40.0})
      check_skimming(shape, Vec3{0, 0, 0.5}, {0, 0, spin}, 1e-7);
  }
}

TEST(Grazing, RoundShapesRollJustAboveAFloor) {
  const Pose on_its_side = Pose::from_rpy({0, 0, 0.5}, {pi / 2, 0, 0});
  check_skimming(sphere(0.5), on_its_side, {-4, 12, 3}, 1e-7);
  check_skimming(capsule(0.5, 2), on_its_side, {0, 12, 0}, 1e-7);
  check_skimming(cylinder(0.5, 2), on_its_side, {0, 12, 0}, 1e-7, {.tolerance = 1e-9});
  check_skimming(ellipsoid({0.5, 0.5, 1}), on_its_side, {0, 12, 0}, 1e-7, {.tolerance = 1e-9});
  check_skimming(cone(0.5, 1), Vec3{0, 0, 0.5}, {0, 0, 12}, 1e-7, {.tolerance = 1e-9});
}

// Floats cannot tell the sheets apart, and each triangle of one passes over dozens of the other.
TEST(Grazing, FineSheetsSlideWithWorkInProportionToTheirTriangles) {
  const Soup soup = sheet_soup(40);
  const Shape sheet = soup.surface();
  for (const double spin : {0.0, 1.0}) {
    Counters counters;
    const auto sinking_by = [&](double drop) {
      const Velocity velocity{{0.9, 0.2, -drop}, {0, 0, spin}};
      return time_of_impact({sheet}, {sheet, Vec3{-0.4, 0, 1e-9}, {}, {}, velocity},
                            {.counters = &counters});
    };
    EXPECT_TRUE(is_clear(sinking_by(0)));
    EXPECT_LT(counters.primitive_tests, 100 * soup.triangles.size());
    EXPECT_TRUE(hits_at(sinking_by(2e-9), 0.5, 1e-3));
  }
}

// However fast a ball or a wheel spins on its axle, it lands when it would without.
TEST(Grazing, AWheelSpinsAnyNumberOfTurnsInsideAMesh) {
  const Shape room = box_soup({-2, -2, 0}, {2, 2, 4}).surface();
  const Pose on_its_side = Pose::from_rpy({0, 0, 1.5}, {pi / 2, 0, 0});
  for (const Shape& wheel : {sphere(1), capsule(1, 1), cylinder(1, 1)}) {
    const auto dropped_by = [&](double drop) {
      return time_of_impact({room},
                            {wheel, on_its_side, {}, {}, Velocity{{0, 0, -drop}, {0, 1e5, 0}}});
    };
    EXPECT_TRUE(is_clear(dropped_by(0.499)));
    EXPECT_TRUE(hits_at(dropped_by(1), 0.5, 1e-5));
  }
}

// A plate spins about its normal, or else tumbles, when its corners reach down by hypot(1, 0.1).
// It then hits within half a turn of coming that low.
TEST(Grazing, TurnsThatMeetNothingUseNoSteps) {
  constexpr double rate = 1e5;
  for (const Part& floor : floor_in_every_form()) {
    for (const Shape& plate : box_in_every_form({2, 2, 0.2})) {
      for (const Pose& frame : {Pose(), Random(2).pose(3)}) {
        const auto falling = [&](Vec3 spin, double drop) {
          const detail::Mat3 turn = detail::rotation_of(frame);
          return time_of_impact({floor.shape, frame * floor.pose},
                                {.shape = plate,
                                 .pose = frame * Pose(Vec3{0, 0, 3}),
                                 .velocity = Velocity{turn * Vec3{0, 0, -drop}, turn * spin}});
        };
        EXPECT_TRUE(is_clear(falling({0, 0, rate}, 2.8)));
        EXPECT_TRUE(is_clear(falling({rate, 0, 0}, 1.9)));
        EXPECT_TRUE(hits_at(falling({0, 0, rate}, 5.8), 0.5, 1e-6));
        const double low = (3 - std::hypot(1, 0.1)) / 4;
        EXPECT_TRUE(hits_at(falling({rate, 0, 0}, 4), low + pi / rate, pi / rate + 1e-6));
      }
    }
  }
}

// Both turn about the same point, so the gap between them never changes.
TEST(Grazing, TwoFacesTurnTogether) {
  const Velocity tumbling{{1, 2, 3}, {7, -4, 2}};
  for (const Shape& a : box_in_every_form({1, 1, 1})) {
    for (const Shape& b : box_in_every_form({1, 2, 1})) {
      const Sweep inner{.shape = a, .velocity = tumbling};
      const Sweep outer{.shape = compound({{b, Vec3{0.2, 0.1, 1 + 1e-7}}}), .velocity = tumbling};
      EXPECT_TRUE(is_clear(time_of_impact(inner, outer)));
      EXPECT_TRUE(is_clear(time_of_impact(outer, inner)));
      EXPECT_TRUE(hits_at(time_of_impact(inner, outer, {.margin = 2e-7}), 0));
    }
  }
}

// A cube that turns about x lifts an edge to sqrt(1/2)·cos(angle - pi/4). Another above it turns
// about y, and lowers an edge across the first by as much.
TEST(Grazing, CrossedEdgesPassCloseWhileTheyTurn) {
  for (const Shape& cube : box_in_every_form({1, 1, 1})) {
    const auto with_gap = [&](double gap) {
      return time_of_impact({.shape = cube, .velocity = Velocity{{}, {pi / 2, 0, 0}}},
                            {.shape = cube,
                             .pose = Vec3{0, 0, std::sqrt(2) + gap},
                             .velocity = Velocity{{}, {0, pi / 2, 0}}});
    };
    for (const double gap : {1e-3, 1e-6, 1e-9}) {
      EXPECT_TRUE(is_clear(with_gap(gap)));
      const double angle = 2 * std::asin(std::sqrt(gap / std::sqrt(8)));
      const std::optional<Impact> impact = with_gap(-gap);
      ASSERT_TRUE(hits_at(impact, 0.5 - angle / (pi / 2) + 1e-15 / angle, 1e-11 / angle));
      EXPECT_TRUE(is_near(impact->normal, {0, 0, 1}, 1e-3));
    }
  }
}

// A rod from -1 to 1 spins about z and passes a ball of radius 0.1 twice in each turn.
TEST(Grazing, ARodSpinsManyTurns) {
  Soup needle;
  needle.add({-1, 0, 0}, {1, 0, 0}, {1, 0, 0});
  for (const Shape& shape : {convex(needle.vertices), box({2, 0, 0}), needle.surface()}) {
    const Sweep rod{.shape = shape, .velocity = Velocity{{}, {0, 0, 100 * pi}}};
    EXPECT_TRUE(is_clear(time_of_impact(rod, {sphere(0.1), Vec3{0, 1.1 + 1e-7, 0}})));
    EXPECT_TRUE(is_clear(time_of_impact(rod, {sphere(0.1), Vec3{0, 0.5, 0.1 + 1e-7}})));
    EXPECT_TRUE(hits_at(time_of_impact(rod, {sphere(0.1), Vec3{0, 0.5, 0}}),
                        std::acos(0.1 / 0.5) / (100 * pi)));
    // The ball comes down to the rod's plane just as the rod passes for the 81st time.
    const Sweep falling{sphere(0.1), Vec3{0, 0.5, 0.905}, Vec3{0, 0.5, -0.095}};
    EXPECT_TRUE(hits_at(time_of_impact(rod, falling), 0.805, 1e-5));
  }
}

// The ball is within the rod's reach from time 0.5 on, and is then hit at once.
// An angle of 1e9 is known to 1e-7, and the default tolerance grows to match.
TEST(Grazing, AnAbsurdSpinIsNeverAMiss) {
  for (const Shape& shape : box_in_every_form({2, 0, 0})) {
    const std::optional<Impact> impact =
        time_of_impact({.shape = shape, .velocity = Velocity{{}, {0, 0, 1e9}}},
                       {sphere(0.1), Vec3{0, 1.6, 0}, Vec3{0, 0.6, 0}});
    ASSERT_TRUE(impact);
    EXPECT_LE(impact->time, 0.5 + 1e-8);
    EXPECT_TRUE(!impact->converged || impact->time > 0.5 - 1e-4);
  }
}

// Two rods whose circles overlap turn a quarter out of step, like gears. They never meet, but only
// following each of the hundred million turns could prove it.
TEST(Grazing, RunningOutOfStepsGivesAHitThatHasNotConverged) {
  const auto gears = [](const Shape& rod, double rate) {
    return time_of_impact({.shape = rod, .velocity = Velocity{{}, {0, 0, rate}}},
                          {.shape = rod,
                           .pose = Pose::from_rpy({1.8, 0, 0}, {0, 0, pi / 2}),
                           .velocity = Velocity{{}, {0, 0, -rate}}});
  };
  for (const Shape& rod : box_in_every_form({2, 0.01, 0.01})) {
    EXPECT_TRUE(is_clear(gears(rod, 60)));
    const std::optional<Impact> impact = gears(rod, 1e9);
    ASSERT_TRUE(impact);
    EXPECT_FALSE(impact->converged);
    EXPECT_NEAR(detail::length(impact->normal), 1, 1e-14);
  }
}

}  // namespace
}  // namespace abut::testing
