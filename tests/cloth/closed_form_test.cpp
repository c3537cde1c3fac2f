#include <numbers>

#include "cloth/stage.hpp"

namespace abut::testing {
namespace {

constexpr double fall = 9.81, right_angle = std::numbers::pi / 2;

// It hangs from z = 0, leaning by an angle about x.
Cloth hanging_strip(double lean) {
  const Pose turn = Pose::from_rpy({}, {lean - right_angle, 0, 0});
  return {.surface = sheet(0.05, 1, 2, 40, turn * Pose({0, 0.5, 0})),
          .pinned = {0, 1, 2},
          .bending = 0};
}

TEST(Sheet, NumbersItsVerticesByRowAndFillsItsRectangle) {
  const MeshData made = sheet(3, 2, 3, 4, Pose({0, 0, 5}));
  ASSERT_EQ(made.vertices.size(), 20);
  ASSERT_EQ(made.triangles.size(), 24);
  EXPECT_TRUE(is_near(made.vertices[2 + 1 * 4], {0.5, -0.5, 5}));
  for (const auto& [a, b, c] : made.triangles) {
    const Vec3 base = made.vertices[a];
    EXPECT_TRUE(is_near(cross(made.vertices[b] - base, made.vertices[c] - base), {0, 0, 0.5}));
  }
  EXPECT_TRUE(self_intersection(mesh(made.vertices, made.triangles)).triangle_pairs.empty());
}

TEST(Cloth, FallsFreelyOnAParabola) {
  Stage stage;
  Cloth cloth = square_cloth(8, 0);
  cloth.velocity = {1, 0, 2};
  stage.add(cloth);
  stage.run(120);
  // Substeps of h, which is at most an eighth of a step, fall g·t·h / 2 too far.
  const std::vector<Vec3> now = stage.vertices();
  for (std::size_t i = 0; i < now.size(); ++i)
    EXPECT_TRUE(is_near(now[i] - cloth.surface.vertices[i], {1, 0, 2 - fall / 2}, fall / 1900));
  const detail::ClothTotals totals = stage.drapery.totals();
  EXPECT_TRUE(is_near(totals.linear_momentum, Vec3{1, 0, 2 - fall} * 0.2, 1e-9));
  EXPECT_NEAR(totals.kinetic, 0.1 * (1 + (2 - fall) * (2 - fall)), 1e-8);
}

TEST(Cloth, DragGivesItATerminalSpeed) {
  Stage stage;
  Cloth cloth = square_cloth(2, 0);
  cloth.drag = 4;
  stage.add(cloth);
  stage.run(60);
  EXPECT_NEAR(stage.drapery.totals().linear_momentum.z / 0.2, -fall / 4 * (1 - std::exp(-2)), 5e-3);
}

TEST(Cloth, AHangingStripLengthensByAboutItsStretchAndItsPinsStay) {
  for (const double stretch : {0.01, 0.001}) {
    Stage stage;
    Cloth strip = hanging_strip(0);
    strip.stretch = stretch;
    strip.drag = 20;
    stage.add(strip);
    stage.run(120);
    EXPECT_NEAR(-stage.bounds().lo.z - 1, stretch, stretch / 4);
    for (const std::uint32_t pin : strip.pinned)
      EXPECT_EQ(stage.vertices()[pin], strip.surface.vertices[pin]);
  }
}

TEST(Cloth, AHangingStripSwingsAsBernoullisChain) {
  // The slowest mode has ω = j/2 · √(g / L), where j is the first zero of J0.
  const double period = 4 * std::numbers::pi / 2.404826 / std::sqrt(fall);
  Stage stage;
  Cloth strip = hanging_strip(0.05);
  strip.stretch = 0.001;
  stage.add(strip);
  std::vector<double> crossings;
  for (double before = stage.drapery.totals().mass_moment.y;
       crossings.size() < 5 && stage.time < 9;) {
    stage.step();
    const double now = stage.drapery.totals().mass_moment.y;
    if (now * before < 0) crossings.push_back(stage.time - now / (now - before) / 120);
    before = now;
  }
  ASSERT_EQ(crossings.size(), 5);
  EXPECT_NEAR((crossings[4] - crossings[0]) / 2, period, 0.01 * period);
}

TEST(Cloth, SticksOrSlidesOnASlopeAsCoulombSays) {
  // The pair's coefficient is √(0.2 · 0.8) = 0.4, which holds up to 0.3805 radians.
  const MeshData tiles = sheet(8, 8, 5, 5);
  const std::array slopes{halfspace({0, 0, 1}, 0), compound({{box({8, 8, 1}), Pose({0, 0, -0.5})}}),
                          mesh(tiles.vertices, tiles.triangles)};
  for (const Shape& slope : slopes) {
    for (const double angle : {0.36, 0.4, 0.7}) {
      const Pose tilt = Pose::from_rpy({}, {0, angle, 0});
      Stage stage;
      stage.props = {{.shape = slope, .pose = tilt, .friction = 0.8}};
      stage.add({.surface = sheet(1, 1, 4, 4, tilt * Pose({0, 0, 0.01})),
                 .thickness = 0.01,
                 .friction = 0.2});
      const Vec3 start = stage.drapery.totals().mass_moment / 0.2;
      stage.run(60);
      const double slid = std::max(0.0, fall * (std::sin(angle) - 0.4 * std::cos(angle)) / 8);
      EXPECT_TRUE(is_near(stage.drapery.totals().mass_moment / 0.2 - start,
                          tilt.apply({slid, 0, 0}), 1e-6 + 0.005 * slid))
          << angle;
    }
  }
}

TEST(Cloth, SlidesOnAnotherClothAsCoulombSays) {
  // With μ = 0.3 and a speed of 1 it stops after 1 / 2μg.
  Stage stage;
  Cloth lower{.surface = sheet(1, 1, 7, 7), .thickness = 0.01, .friction = 0.3};
  for (std::uint32_t i = 0; i < 64; ++i) lower.pinned.push_back(i);
  stage.add(lower);
  stage.add({.surface = sheet(0.3, 0.3, 5, 5, Pose({0, 0.02, 0.01})),
             .thickness = 0.01,
             .friction = 0.3,
             .velocity = {1, 0, 0}});
  EXPECT_TRUE(stage.stays_clear(60));
  EXPECT_NEAR(stage.bounds(1).hi.x - 0.15, 1 / (0.6 * fall), 0.01);
  EXPECT_NEAR(stage.bounds(1).lo.z, 0.01, 1e-3);
}

TEST(Cloth, SharesMomentumWithABodyThatHitsIt) {
  for (const double speed : {2.0, 60.0}) {
    Stage stage;
    stage.gravity = {};
    stage.props = {{sphere(0.1), Pose({0.2, 0.1, 0.2}), {0, 0, -speed}, {5, 0, 0}, 0.3}};
    stage.add(square_cloth(10, 0));
    const auto angular = [&] {
      const Stage::Prop& ball = stage.props[0];
      return stage.drapery.totals().angular_momentum +
             (cross(ball.pose.xyz(), ball.velocity) + ball.spin * Stage::gyration) * 0.3;
    };
    const Vec3 before = angular();
    EXPECT_TRUE(stage.stays_clear(40));
    const detail::ClothTotals cloth = stage.drapery.totals();
    const Vec3 velocity = stage.props[0].velocity;
    EXPECT_TRUE(
        is_near(cloth.linear_momentum + velocity * 0.3, {0, 0, -0.3 * speed}, 1e-9 * speed));
    EXPECT_LT(cloth.linear_momentum.z, -0.05 * speed);
    EXPECT_LT(cloth.kinetic + 0.15 * dot(velocity, velocity), 0.15 * speed * speed);
    if (speed < 10) {
      EXPECT_TRUE(is_near(angular(), before, 0.02 * detail::length(before)));
    }
  }
}

TEST(Cloth, ACurvedClothKeepsItsFormAtRest) {
  // A thickness of several edges must not blow it up either.
  Stage stage;
  stage.gravity = {};
  const MeshData ball = tessellate(sphere(1), {.tolerance = 0.05});
  stage.add({.surface = ball, .thickness = 0.5, .bending = 1});
  stage.run(10);
  for (std::size_t i = 0; i < ball.vertices.size(); ++i)
    EXPECT_TRUE(is_near(stage.vertices()[i], ball.vertices[i], 1e-9));
}

TEST(Cloth, BendingHoldsUpAnOverhang) {
  // A cantilever's small droop is inversely as its stiffness.
  const auto droop = [](double bending) {
    Stage stage;
    stage.add({.surface = sheet(0.1, 0.2, 2, 4),
               .pinned = {0, 1, 2, 3, 4, 5},
               .bending = bending,
               .drag = 30});
    stage.run(200);
    return -stage.bounds().lo.z;
  };
  EXPECT_NEAR(droop(0.05) / droop(0.1), 2, 0.2);
  EXPECT_NEAR(droop(0), 0.15, 0.01);
}

TEST(Cloth, AVeryShortStepChangesNoVelocity) {
  Stage stage;
  stage.props = {{sphere(0.25)}};
  stage.add(square_cloth(10, 0.3));
  stage.run(25);
  const double kinetic = stage.drapery.totals().kinetic;
  for (const double seconds : {1e-7, 1e-12, 1e-17, 1e-200}) {
    stage.step(seconds);
    EXPECT_NEAR(stage.drapery.totals().kinetic, kinetic, 0.05 * kinetic) << seconds;
  }
}

}  // namespace
}  // namespace abut::testing
