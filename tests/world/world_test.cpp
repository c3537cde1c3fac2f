#include "abut/world.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <thread>

#include "support/checks.hpp"
#include "support/soups.hpp"
#include "support/specimens.hpp"

namespace abut::testing {
namespace {

using BodyPairs = std::vector<BodyPair>;

// Worlds of every setting that are changed alike, beside a plain list that tests every body.
class TwinWorlds {
 public:
  TwinWorlds(int seed, Vec3 middle) : random_(seed), middle_(middle) {
    for (int method = 0; method < 5; ++method)
      worlds_.emplace_back(WorldOptions{static_cast<Broadphase>(method), method % 3});
    for (int kind = 0; kind < specimen_kinds; ++kind)
      shapes_.push_back(make_specimen(kind, 1, true, random_).shape);
    shapes_.insert(shapes_.end(), {ball_soup(1, 4).solid(), Shape(),
                                   compound({{shapes_[2], Vec3{2, 0, 0}}, {shapes_[6], {}}})});
    add({halfspace({0, 0, 1}, middle.z - 4), {}, {.fixed = true}});
    add({halfspace({1, 1, 0}, -7), Pose(middle), {.group = 2}});
    while (bodies_.size() < 60) add(random_body());
  }

  void change_one() {
    const BodyId id = any_body(), other = any_body();
    const Entry fresh = random_body();
    Entry& body = bodies_[id];
    switch (random_.below(12)) {
      case 0:
        return add(fresh);
      case 1:
        bodies_.erase(id);
        return each([&](World& world) { world.remove(id); });
      case 2:
        body.shape = fresh.shape;
        return each([&](World& world) { world.set_shape(id, fresh.shape); });
      case 3:
        body.options = fresh.options;
        return each([&](World& world) { world.set_options(id, fresh.options); });
      case 4:
      case 5:
        return toggle(last_.empty() || id == other
                          ? BodyPair{}
                          : last_[random_.below(static_cast<int>(last_.size()))]);
      default:
        body.pose = Pose(random_.point(0.3)) * body.pose * Pose::from_rpy({}, random_.point(0.2));
        return each([&](World& world) { world.set_pose(id, body.pose); });
    }
  }

  void check_pairs(const SearchOptions& options) {
    BodyPairs expected, near;
    for (const auto& [a, first] : bodies_) {
      for (const auto& [b, second] : bodies_) {
        if (a >= b || !within(first.shape, first.pose, second.shape, second.pose, options.margin))
          continue;
        near.push_back({a, b});
        if (may_pair(a, b) && in_mask(a, options.mask) && in_mask(b, options.mask))
          expected.push_back({a, b});
      }
    }
    last_ = near;
    each([&](World& world) { EXPECT_EQ(world.pairs(options), expected); });
  }

  void check_searches(const SearchOptions& options) {
    const Entry probe = random_body();
    const Ray ray{middle_ + random_.point(4),
                  random_.below(2) == 0 ? random_.direction() : Vec3{0, -1, 0}};
    const BodyId own = any_body();
    std::vector<BodyId> overlapping;
    std::array<std::pair<double, BodyId>, 3> best;  // To the probe, to `own`, and along the ray.
    best.fill({6, BodyId{}});
    for (const auto& [id, body] : bodies_) {
      if (!in_mask(id, options.mask)) continue;
      const auto from = [&, &b = body](const Entry& a) {
        return distance(a.shape, a.pose, b.shape, b.pose).distance;
      };
      if (within(probe.shape, probe.pose, body.shape, body.pose, options.margin))
        overlapping.push_back(id);
      best[0] = std::min(best[0], {from(probe), id});
      if (id != own && may_pair(own, id)) best[1] = std::min(best[1], {from(bodies_[own]), id});
      if (const auto hit = ray_cast(body.shape, body.pose, ray))
        best[2] = std::min(best[2], {hit->distance, id});
    }
    const NearestOptions near{.max_distance = 6, .mask = options.mask};
    each([&](const World& world) {
      EXPECT_EQ(world.overlaps(probe.shape, probe.pose, options), overlapping);
      EXPECT_EQ(world.nearest(probe.shape, probe.pose, near).value_or(BodyDistance()).body,
                best[0].second);
      EXPECT_EQ(world.nearest(own, near).value_or(BodyDistance()).body, best[1].second);
      EXPECT_EQ(world.ray_cast(ray, {{.max_distance = 6}, options.mask}).value_or(BodyHit()).body,
                best[2].second);
    });
  }

  void replace_by_copies() {
    each([](World& world) { world = World(world); });
  }

 private:
  struct Entry {
    Shape shape;
    Pose pose;
    BodyOptions options;
  };

  template <class Action>
  void each(Action action) {
    for (World& world : worlds_) action(world);
  }

  Entry random_body() {
    const auto bits = [this] {
      return std::array<std::uint64_t, 5>{1, 2, 3, 3, 3}[random_.below(5)];
    };
    return {shapes_[random_.below(static_cast<int>(shapes_.size()))],
            Pose(middle_) * random_.pose(4),
            {"", bits(), bits(), random_.below(4) == 0}};
  }

  BodyId any_body() {
    return std::next(bodies_.begin(), random_.below(static_cast<int>(bodies_.size())))->first;
  }

  void add(const Entry& body) {
    std::set<BodyId> ids;
    each([&](World& world) { ids.insert(world.add(body.shape, body.pose, body.options)); });
    ASSERT_EQ(ids.size(), 1U);
    bodies_[*ids.begin()] = body;
  }

  void toggle(BodyPair pair) {
    if (!bodies_.contains(pair.a) || !bodies_.contains(pair.b)) return;
    const bool ignored = ignored_.erase(pair) == 0;
    if (ignored) ignored_.insert(pair);
    each([&](World& world) { world.set_ignored(pair.b, pair.a, ignored); });
  }

  bool in_mask(BodyId id, std::uint64_t mask) { return (bodies_[id].options.group & mask) != 0; }
  bool may_pair(BodyId a, BodyId b) {
    const BodyOptions &first = bodies_[a].options, &second = bodies_[b].options;
    return in_mask(a, second.mask) && in_mask(b, first.mask) && !(first.fixed && second.fixed) &&
           !ignored_.contains({std::min(a, b), std::max(a, b)});
  }

  Random random_;
  Vec3 middle_;
  std::vector<Shape> shapes_;
  std::vector<World> worlds_;
  std::map<BodyId, Entry> bodies_;
  std::set<BodyPair> ignored_;
  BodyPairs last_;
};

TEST(World, AnswersAsTestingEveryBodyWouldWhateverItsSettings) {
  for (int seed = 0; seed < rounds(4); ++seed) {
    TwinWorlds worlds(seed, seed % 2 == 0 ? Vec3{} : Vec3{5e7, -4e8, 1e6});
    for (int step = 0; step < 40 && !HasFailure(); ++step) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", step " << step);
      const SearchOptions options{.margin = step / 15 == 1 ? 0.5 : 0,
                                  .mask = step < 34 ? ~0ULL : 1};
      for (int change = 0; change < (step % 7 == 6 ? 150 : 6); ++change) worlds.change_one();
      if (step % 13 == 12) worlds.replace_by_copies();
      if (step % 5 != 4) worlds.check_pairs(options);
      worlds.check_searches(options);
    }
  }
}

TEST(World, CountsBodiesThatExactlyTouch) {
  World world;
  for (int i = 0; i < 100; ++i) world.add(box({1, 1, 1}), Vec3{1e6 + i, 0.1, 0});
  EXPECT_EQ(world.pairs().size(), 99U);
  EXPECT_EQ(world.pairs({.margin = 1}).size(), 99U + 98U);
  EXPECT_EQ(world.overlaps(sphere(0), Vec3{1e6 + 0.5, 0.1, 0.5}).size(), 2U);
  EXPECT_EQ(world.ray_cast({{0, 0.1, 0.5}, {1, 0, 0}}).value().hit.distance, 1e6 - 0.5);
}

TEST(World, TellsWhichPairsBeganAndEnded) {
  World world;
  const BodyId floor = world.add(halfspace({0, 0, 1}, 0)),
               ball = world.add(sphere(1), Vec3{0, 0, 1});
  const BodyId crate = world.add(box({1, 1, 1}), Vec3{0, 0, 5});
  EXPECT_EQ(world.changes().began, (BodyPairs{{floor, ball}}));
  EXPECT_TRUE(world.changes().began.empty());
  world.set_pose(ball, Vec3{0, 0, 4});
  EXPECT_EQ(world.pairs(), (BodyPairs{{ball, crate}}));
  const PairChanges risen = world.changes();
  EXPECT_EQ(risen.began, (BodyPairs{{ball, crate}}));
  EXPECT_EQ(risen.ended, (BodyPairs{{floor, ball}}));
  // Another body in the same place is another pair.
  world.remove(crate);
  const BodyId again = world.add(box({1, 1, 1}), Vec3{0, 0, 5});
  const PairChanges swapped = world.changes();
  EXPECT_EQ(swapped.began, (BodyPairs{{ball, again}}));
  EXPECT_EQ(swapped.ended, (BodyPairs{{ball, crate}}));
}

TEST(World, RefusesStaleIdsAndBadOptions) {
  World world;
  const BodyId gone = world.add(sphere(1)), kept = world.add(sphere(1), {}, {.name = "kept"});
  world.set_ignored(gone, kept, true);
  world.remove(gone);
  const BodyId next = world.add(sphere(1));
  EXPECT_TRUE(fails_with("was removed", [&] { world.set_pose(gone, {}); }));
  EXPECT_TRUE(fails_with("was removed", [&] { world.remove(gone); }));
  EXPECT_TRUE(fails_with("was removed", [&] { world.set_ignored(kept, gone, true); }));
  EXPECT_TRUE(fails_with("was removed", [&] { world.nearest(gone); }));
  EXPECT_TRUE(fails_with("not in this world", [&] { world.pose(BodyId{}); }));
  EXPECT_TRUE(fails_with("not in this world", [&] { World().name(kept); }));
  EXPECT_TRUE(fails_with("same body", [&] { world.set_ignored(kept, kept, true); }));
  EXPECT_TRUE(fails_with("margin", [&] { world.pairs({.margin = -1}); }));
  EXPECT_TRUE(fails_with("max_distance", [&] { world.nearest(kept, {.max_distance = NAN}); }));
  EXPECT_TRUE(fails_with("direction", [&] { World().ray_cast({}); }));
  EXPECT_TRUE(fails_with("threads", [&] { World({.threads = -1}); }));
  EXPECT_FALSE(world.contains(gone));
  EXPECT_EQ(world.name(kept), "kept");
  EXPECT_EQ(world.pairs(), (BodyPairs{{next, kept}}));
}

TEST(World, ServesConstCallsFromManyThreads) {
  World world;
  std::vector<BodyId> ids(500);
  for (int i = 0; i < 500; ++i) ids[i] = world.add(sphere(1), Vec3{3.0 * i, 9, 0});
  EXPECT_TRUE(world.overlaps(sphere(1), {}).empty());
  for (int i = 0; i < 500; ++i) world.set_pose(ids[i], Vec3{3.0 * i, 0, 0});
  const auto look = [&] {
    for (int i = 0; i < 500; ++i)
      EXPECT_EQ(world.ray_cast({{3.0 * i, 0, 5}, {0, 0, -1}}).value().body, ids[i]);
  };
  const std::array threads{std::jthread(look), std::jthread(look), std::jthread(look)};
}

}  // namespace
}  // namespace abut::testing
