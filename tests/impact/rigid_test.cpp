// Rigid sweeps: special cases, free tumbling, lists of impacts, and errors.

#include <gtest/gtest.h>

#include <map>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/motions.hpp"

namespace abut::testing {
namespace {

// The shapes wander freely, so the first contact is not known, but the static queries can check it.
void check_tumbling(const Sweep& a, const Sweep& b, double margin) {
  const auto gap_at = [&](double time) {
    return distance(a.shape, coasted(a.pose, *a.velocity, time), b.shape,
                    coasted(b.pose, *b.velocity, time));
  };
  const std::optional<Impact> impact = time_of_impact(a, b, {.margin = margin});
  const double clear_until = impact ? impact->time - 1e-9 : 1;
  for (int i = 0; i <= 20 && clear_until > 0; ++i)
    ASSERT_GT(gap_at(clear_until * i / 20).upper, margin) << "at sample " << i;
  if (!impact) return;
  EXPECT_TRUE(impact->converged);
  EXPECT_LE(gap_at(impact->time).lower, margin + 4e-6);
  on_every_target(
      [&] { EXPECT_TRUE(identical(time_of_impact(a, b, {.margin = margin}).value(), *impact)); });
  EXPECT_NEAR(time_of_impact(b, a, {.margin = margin}).value().time, impact->time, 1e-3);
}

TEST(RigidImpact, OfTumblingShapesAgreesWithTheStaticQueries) {
  for (int seed = 0; seed < rounds(2) && !HasFailure(); ++seed) {
    Random random(seed);
    const std::vector<Figure> figures = every_figure(1, random);
    for (const Figure& a : figures) {
      for (const Figure& b : figures) {
        SCOPED_TRACE(a.name + " and " + b.name + ", seed " + std::to_string(seed));
        const Vec3 way = random.direction() * 3;
        check_tumbling(
            {a.shape, random.pose(0.3), {}, {}, Velocity{random.point(1), random.point(10)}},
            {b.shape, Pose(way) * random.pose(0.3), {}, {}, Velocity{-way, random.point(10)}},
            0.1 * random.below(2));
      }
    }
  }
}

TEST(RigidImpact, IsAtTimeZeroForShapesThatStartTouchingEvenIfTheyPart) {
  const Soup cube = box_soup({-1, -1, -1}, {1, 1, 1});
  const std::vector<Shape> shapes{sphere(1), box({2, 2, 2}), cylinder(1, 2), cube.surface(),
                                  cube.solid()};
  for (const Shape& a : shapes) {
    for (const Shape& b : shapes) {
      for (const Velocity parting : {Velocity{}, {{0, 0, 5}}, {{0, 0, 5}, {1, 2, 3}}}) {
        const auto from = [&](double height, double margin) {
          return time_of_impact({a}, {b, Vec3{0, 0, height}, {}, {}, parting}, {.margin = margin});
        };
        EXPECT_TRUE(hits_at(from(2, 0), 0));
        EXPECT_TRUE(hits_at(from(1.5, 0), 0));
        EXPECT_TRUE(hits_at(from(2.25, 0.25), 0));
        EXPECT_TRUE(is_clear(from(2.001, 0)));
        EXPECT_GT(from(2, 0).value().normal.z, 0.99);
      }
    }
  }
}

TEST(RigidImpact, CountsATouchAtTheVeryEnd) {
  const Soup cube = box_soup({-1, -1, -1}, {1, 1, 1});
  for (const Shape& shape : {sphere(1), box({2, 2, 2}), cube.surface()})
    EXPECT_TRUE(hits_at(time_of_impact({shape}, {shape, Vec3{5, 0, 0}, Vec3{2, 0, 0}}), 1));
}

TEST(RigidImpact, FindsAShapeBuriedInASolidMeshButNotInASurfaceOrACavity) {
  const Soup room = box_soup({-9, -9, -9}, {9, 9, 9});
  Soup walls = room;
  walls.add(box_soup({-8, -8, -8}, {8, 8, 8}));
  Random random(1);
  for (const Figure& figure : every_figure(1, random)) {
    if (figure.is_halfspace()) continue;
    SCOPED_TRACE(figure.name);
    const Sweep inside{figure.shape, random.pose(1), random.pose(1)};
    EXPECT_TRUE(hits_at(time_of_impact({room.solid()}, inside), 0));
    EXPECT_TRUE(hits_at(time_of_impact(inside, {compound({{room.solid()}})}), 0));
    EXPECT_TRUE(is_clear(time_of_impact({room.surface()}, inside)));
    EXPECT_TRUE(is_clear(time_of_impact(inside, {walls.solid()})));
  }
}

TEST(RigidImpact, OfTwoHalfspacesIsAtOnceUnlessTheyStayOpposite) {
  const Sweep floor{halfspace({0, 0, 1}, 0)};
  const Shape ceiling = halfspace({0, 0, -1}, -2);
  const auto moving = [&](Velocity velocity, double margin = 0) {
    return time_of_impact(floor, {.shape = ceiling, .velocity = velocity}, {.margin = margin});
  };
  EXPECT_TRUE(is_clear(moving({{5, 6, -1}})));
  EXPECT_TRUE(is_clear(moving({{5, 6, -1}, {0, 0, 9}})));
  EXPECT_TRUE(hits_at(moving({{5, 6, -4}}), 0.5));
  EXPECT_TRUE(hits_at(moving({{5, 6, -4}}, 1), 0.25));
  EXPECT_TRUE(is_near(moving({{5, 6, -4}}).value().normal, {0, 0, 1}));
  EXPECT_EQ(moving({{}, {1e-3, 0, 0}}).value().time, 0);
  EXPECT_TRUE(hits_at(time_of_impact(floor, {halfspace({1, 0, -1}, -9)}), 0));
}

// The ball's centre is 2·cos(angle) above the plane.
TEST(RigidImpact, OfATiltingHalfspaceIsAtTheAngleThatReachesABall) {
  const Sweep ramp{.shape = halfspace({0, 0, 1}, 0), .velocity = Velocity{{}, {0, 2, 0}}};
  const double angle = std::acos(0.5);
  const Vec3 centre{0, 700, 2}, normal{std::sin(angle), 0, std::cos(angle)};
  const std::optional<Impact> impact = time_of_impact(ramp, {sphere(1), centre});
  ASSERT_TRUE(hits_at(impact, angle / 2, 1e-9));
  EXPECT_TRUE(is_near(impact->normal, normal, 1e-8));
  EXPECT_TRUE(is_near(impact->point, centre - normal, 1e-8));
}

TEST(RigidImpact, NeverHappensToAnEmptyShape) {
  Random random(2);
  for (const Shape& empty : {Shape(), convex({}), mesh({}, {}), compound({})}) {
    const Sweep nothing{empty, random.pose(1), random.pose(1)};
    EXPECT_TRUE(is_clear(time_of_impact(nothing, nothing)));
    for (const Figure& figure : every_figure(1, random)) {
      EXPECT_TRUE(is_clear(time_of_impact(nothing, {figure.shape}, {.margin = 9})));
      EXPECT_TRUE(all_impacts({figure.shape}, nothing).empty());
    }
  }
}

TEST(AllImpacts, OfRigidShapesAreThoseOfEachPairOfPieces) {
  for (int seed = 0; seed < rounds(6) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Soup ball = ball_soup(1, 2);
    std::vector<Part> parts;
    for (const int kind : {0, 1, 2, 6, 7})
      parts.push_back({make_specimen(kind, 0.5, true, random).shape, random.pose(1)});
    Sweep a{ball.surface(), random.pose(0.2)};
    Sweep b{.shape = compound(parts),
            .pose = Vec3{3, 0, 0},
            .velocity = Velocity{{-4, 0, 0}, random.point(4.0 * (seed % 2))}};
    const ImpactOptions options{.margin = 0.05 * (seed % 3)};
    const std::vector<Impact> all = all_impacts(a, b, options);
    ASSERT_FALSE(all.empty());
    EXPECT_TRUE(std::ranges::is_sorted(all, {}, &Impact::time));
    EXPECT_NEAR(time_of_impact(a, b, options).value().time, all[0].time, 1e-9);

    std::map<std::array<std::size_t, 2>, double> expected;
    for (std::size_t i = 0; i < ball.triangles.size(); ++i) {
      for (std::size_t j = 0; j < parts.size(); ++j) {
        const auto [u, v, w] = ball.corners(i);
        a.shape = convex({u, v, w});
        b.shape = compound({parts[j]});
        if (const auto impact = time_of_impact(a, b, options)) expected[{i, j}] = impact->time;
      }
    }
    ASSERT_EQ(all.size(), expected.size());
    for (const Impact& impact : all) {
      EXPECT_NEAR(impact.time, expected.at({impact.feature_a.element, impact.feature_b.part}),
                  1e-9);
      EXPECT_EQ(impact.corners_a, ball.triangles[impact.feature_a.element]);
    }
  }
}

TEST(RigidImpact, NamesTheFieldThatIsWrong) {
  const Sweep ball{sphere(1)};
  const auto refuses = [&](std::string_view field, const Sweep& sweep, ImpactOptions options = {}) {
    EXPECT_TRUE(fails_with(field, [&] { time_of_impact(ball, sweep, options); }));
    EXPECT_TRUE(fails_with(field, [&] { all_impacts(sweep, ball, options); }));
  };
  refuses("velocity", {.shape = sphere(1), .end_pose = Pose(), .velocity = Velocity{}});
  for (const double bad : {std::nan(""), detail::infinity}) {
    refuses("velocity", {.shape = sphere(1), .velocity = Velocity{{0, bad, 0}}});
    refuses("velocity", {.velocity = Velocity{{}, {0, 0, bad}}});
    refuses("margin", ball, {.margin = bad});
  }
  refuses("velocity", {.shape = sphere(1), .velocity = Velocity{{}, {2e9, 0, 0}}});
  refuses("margin", ball, {.margin = -1});
  refuses("tolerance", ball, {.tolerance = -1});
}

}  // namespace
}  // namespace abut::testing
