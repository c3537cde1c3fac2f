// The reference scene against what its header promises.

#include "abut/demos.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"

namespace abut::testing {
namespace {

double ball_radius(const RigidBody& ball) {
  return detail::length(tessellate(ball.shape).vertices[0]);
}

TEST(BallsInABox, HaveExactlyTheTrianglesAskedFor) {
  for (const std::uint32_t triangles : {4, 6, 8, 10, 48, 120, 960}) {
    for (const RigidBody& body : balls_in_a_box({.count = 2, .triangles = triangles})) {
      if (body.fixed) continue;
      EXPECT_EQ(tessellate(body.shape).triangles.size(), triangles);
      EXPECT_GT(mass_properties(body.shape).volume, 0.01);
    }
  }
}

// The spheres through their corners are apart, so the balls are. The last case fills 43% of its
// box.
TEST(BallsInABox, StartApartAndInsideEvenWhenCrowded) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    for (BallsOptions options : {BallsOptions{.side = 20}, BallsOptions{.count = 500, .side = 17},
                                 BallsOptions{.count = 50, .diameter = 10, .side = 40}}) {
      options.seed = seed;
      const std::vector<RigidBody> bodies = balls_in_a_box(options);
      ASSERT_EQ(bodies.size(), options.count + 6);
      std::vector<double> radii;
      for (std::size_t i = 0; i < options.count; ++i) {
        radii.push_back(ball_radius(bodies[i]));
        const Vec3 centre = bodies[i].pose.xyz();
        ASSERT_LT(detail::max_norm(centre) + radii[i], options.side.value_or(0) / 2) << seed;
        for (std::size_t j = 0; j < i; ++j)
          ASSERT_GT(detail::length(centre - bodies[j].pose.xyz()), radii[i] + radii[j]) << seed;
      }
    }
  }
}

// Eight times the balls, twice as wide, take a side of 20·2·∛8 = 80.
TEST(BallsInABox, FillTheirRangesWithinSixWalls) {
  const auto bodies = balls_in_a_box({.count = 560, .diameter = 2, .speed = 3, .spin = 7});
  double least = 9, most = 0, speed = 0, spin = 0;
  Vec3 walls;
  for (const RigidBody& body : bodies) {
    EXPECT_EQ(body.restitution, 1);
    EXPECT_EQ(body.friction, 0);
    ASSERT_EQ(body.fixed, &body >= &bodies[560]);
    if (body.fixed) {
      const Distance gap = distance(sphere(0), {}, body.shape, body.pose);
      EXPECT_NEAR(gap.distance, 40, 1e-12);
      walls = walls + gap.point_b;
      continue;
    }
    least = std::min(least, 2 * ball_radius(body));
    most = std::max(most, 2 * ball_radius(body));
    speed = std::max(speed, detail::max_norm(body.velocity));
    spin = std::max(spin, detail::max_norm(body.angular_velocity));
  }
  EXPECT_TRUE(is_near(walls, {}));
  EXPECT_NEAR(least, 1.5, 1e-12);
  EXPECT_NEAR(most, 2.5, 1e-12);
  EXPECT_NEAR(speed, 2.95, 0.05);
  EXPECT_NEAR(spin, 6.9, 0.1);
}

TEST(BallsInABox, DependOnTheSeedAlone) {
  EXPECT_EQ(balls_in_a_box({.seed = 7})[69].pose, balls_in_a_box({.seed = 7})[69].pose);
  EXPECT_NE(balls_in_a_box({.seed = 7})[69].pose, balls_in_a_box({.seed = 8})[69].pose);
}

TEST(BallsInABox, NameWhatIsWrong) {
  const auto refuses = [](std::string_view words, const BallsOptions& options) {
    return fails_with(words, [&] { balls_in_a_box(options); });
  };
  EXPECT_TRUE(refuses("count", {.count = ~0U}));
  EXPECT_TRUE(refuses("triangles", {.triangles = 2}));
  EXPECT_TRUE(refuses("triangles", {.triangles = 49}));
  EXPECT_TRUE(refuses("diameter", {.diameter = 0}));
  EXPECT_TRUE(refuses("spread", {.spread = 1}));
  EXPECT_TRUE(refuses("side", {.side = -1}));
  EXPECT_TRUE(refuses("speed", {.speed = std::nan("")}));
  EXPECT_TRUE(refuses("don't fit", {.count = 1, .side = 0.5}));
  EXPECT_TRUE(refuses("don't fit", {.count = 1000, .side = 8}));
  // Two need a side of 1 + 1/√3, though they would fill under a third of this box.
  EXPECT_TRUE(refuses("don't fit", {.count = 2, .spread = 0, .side = 1.55}));
  EXPECT_EQ(balls_in_a_box({.count = 2, .spread = 0, .side = 1.65}).size(), 8);
  EXPECT_EQ(balls_in_a_box({.count = 0}).size(), 6);
}

}  // namespace
}  // namespace abut::testing
