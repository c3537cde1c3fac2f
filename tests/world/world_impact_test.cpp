// The first impact in a world, against trying every pair.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/motions.hpp"

namespace abut::testing {
namespace {

// Bodies of every kind over a floor, with filters. About half of them move.
struct Traffic {
  World world;
  std::map<BodyId, Sweep> sweeps;
  std::vector<BodyMotion> motions;

  Traffic(int seed, Random& random) : world({static_cast<Broadphase>(seed % 4), 1 + seed % 2}) {
    const std::vector<Figure> figures = every_figure(0.6, random);
    for (std::size_t i = 0; i < 2 * figures.size(); ++i) {
      const Figure& figure = figures[i % figures.size()];
      const Pose pose = figure.is_halfspace() ? Pose(Vec3{0, 0, -5}) : random.pose(4);
      const BodyId id = world.add(figure.shape, pose,
                                  {.group = 1U + random.below(3),
                                   .mask = 1U + random.below(3),
                                   .fixed = figure.is_halfspace() || random.below(5) == 0});
      Sweep& sweep = sweeps[id] = {figure.shape, pose};
      if (random.below(2) == 0) continue;
      const Velocity velocity{random.point(4), random.point(figure.is_halfspace() ? 0.1 : 6)};
      if (random.below(2) == 0) sweep.velocity = velocity;
      if (!sweep.velocity) sweep.end_pose = coasted(pose, velocity, 1);
      if (!figure.soup.vertices.empty() && random.below(2) == 0)
        sweep.end_shape = figure.shape.with_vertices(shaken(figure.soup, 2, random).vertices);
      motions.insert(motions.begin(), {id, sweep.end_pose, sweep.end_shape, sweep.velocity});
    }
  }

  bool moves(BodyId id) const { return std::ranges::count(motions, id, &BodyMotion::body) > 0; }

  bool may_pair(BodyId a, BodyId b) const {
    const BodyOptions x = world.options(a), y = world.options(b);
    return (x.group & y.mask) != 0 && (y.group & x.mask) != 0 && !(x.fixed && y.fixed) &&
           !world.is_ignored(a, b);
  }

  // The impact of a sweep with a body, if the options let it count.
  std::optional<Impact> impact_on(const Sweep& a, BodyId body, const Sweep& b,
                                  const WorldImpactOptions& options) const {
    if ((world.options(body).group & options.mask) == 0) return {};
    const std::optional<Impact> impact = time_of_impact(a, b, {.margin = options.margin});
    return impact && options.skip_touching && impact->time == 0 ? std::nullopt : impact;
  }

  std::optional<PairImpact> first_of_every_pair(const WorldImpactOptions& options) const {
    std::optional<PairImpact> first;
    for (const auto& [a, sweep_a] : sweeps) {
      if ((world.options(a).group & options.mask) == 0) continue;
      for (const auto& [b, sweep_b] : sweeps) {
        if (a >= b || !may_pair(a, b) || !(moves(a) || moves(b))) continue;
        const std::optional<Impact> impact = impact_on(sweep_a, b, sweep_b, options);
        if (impact && (!first || impact->time < first->impact.time)) first = {{a, b}, *impact};
      }
    }
    return first;
  }

  std::optional<BodyImpact> first_of_every_body(const Sweep& sweep,
                                                const WorldImpactOptions& options) const {
    std::optional<BodyImpact> first;
    for (const auto& [id, body] : sweeps) {
      const std::optional<Impact> impact = impact_on(sweep, id, {body.shape, body.pose}, options);
      if (impact && (!first || impact->time < first->impact.time)) first = {id, *impact};
    }
    return first;
  }
};

WorldImpactOptions any_impact_options(Random& random) {
  return {.margin = 0.2 * random.below(2),
          .mask = random.below(2) == 0 ? ~0ULL : 1 + random.below(2),
          .skip_touching = random.below(3) > 0};
}

// Each pair that is found is then ignored, which brings up the next.
TEST(WorldImpact, IsTheFirstOfEveryPair) {
  for (int seed = 0; seed < rounds(12) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Traffic traffic(seed, random);
    for (int round = 0; round < 5; ++round) {
      const WorldImpactOptions options = any_impact_options(random);
      const auto found = traffic.world.first_impact(traffic.motions, options);
      const auto expected = traffic.first_of_every_pair(options);
      ASSERT_EQ(found.has_value(), expected.has_value());
      if (!found) continue;
      EXPECT_EQ(found->pair, expected->pair);
      EXPECT_NEAR(found->impact.time, expected->impact.time, 1e-9);
      EXPECT_TRUE(is_near(found->impact.normal, expected->impact.normal, 1e-3));
      traffic.world.set_ignored(found->pair.a, found->pair.b, true);
    }
    for (const auto& [id, sweep] : traffic.sweeps) EXPECT_EQ(traffic.world.pose(id), sweep.pose);
  }
}

TEST(ShapeCast, IsTheFirstOfEveryBody) {
  for (int seed = 0; seed < rounds(6) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Traffic traffic(seed, random), visitors(seed, random);
    for (const auto& [id, sweep] : visitors.sweeps) {
      const WorldImpactOptions options = any_impact_options(random);
      const auto found = traffic.world.shape_cast(sweep, options);
      const auto expected = traffic.first_of_every_body(sweep, options);
      ASSERT_EQ(found.has_value(), expected.has_value());
      if (!found) continue;
      EXPECT_EQ(found->body, expected->body);
      EXPECT_NEAR(found->impact.time, expected->impact.time, 1e-9);
      EXPECT_TRUE(is_near(found->impact.normal, expected->impact.normal, 1e-3));
    }
  }
}

// The ball has 3 to go of its 10, and the two walls are in the same place.
TEST(WorldImpact, GivesATieToTheLowestAndSeesEveryChange) {
  World world;
  const BodyId ball = world.add(sphere(1));
  const BodyId first = world.add(box({2, 9, 9}), Vec3{5, 0, 0});
  const BodyId second = world.add(box({2, 9, 9}), Vec3{5, 0, 0});
  const std::vector<BodyMotion> thrown{{ball, Vec3{10, 0, 0}}};
  const Sweep cast{sphere(1), Vec3{0, 3, 0}, Vec3{10, 3, 0}};
  EXPECT_EQ(world.first_impact(thrown).value().pair, (BodyPair{ball, first}));
  EXPECT_TRUE(hits_at(world.first_impact(thrown).value().impact, 0.3));
  EXPECT_EQ(world.shape_cast(cast).value().body, first);

  world.set_pose(second, Vec3{4, 0, 0});
  EXPECT_EQ(world.first_impact(thrown).value().pair, (BodyPair{ball, second}));
  EXPECT_TRUE(hits_at(world.shape_cast(cast).value().impact, 0.2));
  world.remove(second);
  world.set_shape(first, Shape());
  EXPECT_FALSE(world.first_impact(thrown));
  EXPECT_FALSE(world.shape_cast(cast));
  EXPECT_FALSE(world.first_impact({}));
  EXPECT_FALSE(World().first_impact({}));
  EXPECT_FALSE(World().shape_cast(cast));
}

// Balls of radius r, which go many times their width, first meet where |p + t·v| = 2r.
TEST(WorldImpact, OfFastBallsIsTheLeastRootOfAnyPair) {
  for (int seed = 0; seed < rounds(12); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double radius = std::pow(4, -1 - seed % 4);
    World world;
    std::vector<BodyMotion> motions;
    for (int i = 0; i < 125; ++i) {
      const std::array<int, 3> cell{i % 5, i / 5 % 5, i / 25};
      const BodyId id =
          world.add(sphere(radius), Vec3{1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]});
      motions.push_back({.body = id, .velocity = Velocity{random.point(5), random.point(5)}});
    }
    std::optional<PairImpact> expected;
    for (const BodyMotion& a : motions) {
      for (const BodyMotion& b : motions) {
        if (a.body >= b.body) continue;
        const Vec3 p = world.pose(b.body).xyz() - world.pose(a.body).xyz();
        const Vec3 v = b.velocity->linear - a.velocity->linear;
        const double square = 4 * radius * radius * dot(v, v) - dot(cross(p, v), cross(p, v));
        const double time = square < 0 ? -1 : (-dot(p, v) - std::sqrt(square)) / dot(v, v);
        if (time > 0 && time < (expected ? expected->impact.time : 1))
          expected = {{a.body, b.body}, {time}};
      }
    }
    const std::optional<PairImpact> found = world.first_impact(motions);
    ASSERT_EQ(found.has_value(), expected.has_value());
    if (!found) continue;
    EXPECT_EQ(found->pair, expected->pair);
    EXPECT_TRUE(hits_at(found->impact, expected->impact.time));
  }
}

// A tilted halfspace is the one body whose box is all of space.
TEST(WorldImpact, LeavesOutAMaskedBodyThatFallsOnASlope) {
  World world;
  world.add(halfspace({0.6, 0, 0.8}, 0), {}, {.group = 1});
  const BodyId ball = world.add(sphere(1), Vec3{0, 0, 2.5}, {.group = 2});
  const std::vector<BodyMotion> falling{{ball, Vec3{}}};
  EXPECT_TRUE(hits_at(world.first_impact(falling).value().impact, 0.5));
  EXPECT_FALSE(world.first_impact(falling, {.mask = 1}));
  EXPECT_FALSE(world.first_impact(falling, {.mask = 2}));
}

TEST(WorldImpact, RefusesBadMotionsEvenWithNothingNear) {
  World world;
  const BodyId ball = world.add(sphere(1));
  const auto refuses = [&](std::string_view words, std::vector<BodyMotion> motions) {
    return fails_with(words, [&] { world.first_impact(motions); });
  };
  EXPECT_TRUE(refuses("same body", {{ball}, {ball}}));
  EXPECT_TRUE(refuses("body", {{BodyId{}}}));
  EXPECT_TRUE(refuses("velocity", {{ball, Pose(), {}, Velocity{}}}));
  EXPECT_TRUE(refuses("end_shape", {{ball, {}, sheet_soup(1).surface()}}));
  EXPECT_TRUE(fails_with("margin", [&] { world.first_impact({}, {.margin = -1}); }));
  EXPECT_TRUE(fails_with("velocity", [] { World().shape_cast({{}, {}, Pose(), {}, Velocity{}}); }));
}

}  // namespace
}  // namespace abut::testing
