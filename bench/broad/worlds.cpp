// abut alone: long runs, awkward scenes, and whole worlds with their narrow phase.

#include <functional>

#include "broad/abut_crowd.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

constexpr std::array broad_methods{Broadphase::automatic, Broadphase::sweep_and_prune,
                                   Broadphase::grid, Broadphase::tree};

Table long_runs() {
  Table table{"Broad phase over 1,000 steps of 10,000 boxes, in ms a step",
              {"moving", "edges", "steps 1 to 100", "steps 901 to 1,000"}};
  for (const CrowdPlan plan : {CrowdPlan{10'000, 1, 1}, {10'000, 100, 1}, {10'000, 1, 20}}) {
    Crowd crowd(plan);
    AbutCrowd contender(crowd, Broadphase::automatic);
    std::array<double, 50> laps{};
    for (double& lap : laps) lap = 1e3 * run_lap(contender, crowd, 20).seconds;
    table.rows.push_back({plan.one_in == 1 ? "all" : "5%", plan.spread == 1 ? "equal" : "1:100",
                          *std::min_element(laps.begin(), laps.begin() + 5),
                          *std::min_element(laps.end() - 5, laps.end())});
  }
  return table;
}

struct Awkward {
  const char* name;
  int count, one_in;
  std::function<Aabb(int, testing::Random&)> box;
};

Aabb cube_at(Vec3 middle, double edge) { return detail::widened({middle, middle}, edge / 2); }

std::vector<Awkward> awkward_scenes() {
  using testing::Random;
  const auto even = [](int, Random& random) { return cube_at(random.point(20), 1); };
  return {{"even", 20'000, 1, even},
          {"mostly resting", 20'000, 100, even},
          {"edges 1:10,000, the small ones crowded", 20'000, 1,
           [](int, Random& random) {
             const double edge = std::pow(10, random.real(0, 4));
             return cube_at(random.point(12 * edge), edge);
           }},
          {"one huge floor", 20'000, 1,
           [](int i, Random& random) {
             const Vec3 at = random.point(1);
             return i == 0 ? Aabb{{-1e6, -1e6, -1}, {1e6, 1e6, 0}}
                           : cube_at({80 * at.x, 80 * at.y, 1.4 + at.z}, 1);
           }},
          {"two far clusters", 20'000, 1,
           [](int i, Random& random) {
             return cube_at(random.point(16) + Vec3{1, 1, 1} * (i % 2 * 1e5), 1);
           }},
          {"all in one spot", 2'000, 1,
           [](int, Random& random) { return cube_at(random.point(0.1), 1); }}};
}

Table awkward_times() {
  Table table{"Broad phases on awkward scenes, in ms a step",
              {"scene", "boxes", "pairs", "automatic", "sweep and prune", "grid", "tree"}};
  for (const Awkward& scene : awkward_scenes()) {
    testing::Random random(8);
    std::vector<detail::FlatBox> boxes(scene.count);
    for (int i = 0; i < scene.count; ++i)
      boxes[i] = detail::FlatBox::around(scene.box(i, random), {});
    std::vector<Cell> row{scene.name, static_cast<double>(scene.count), 0.0};
    for (const Broadphase method : broad_methods) {
      detail::BroadPhase broad(method);
      const auto steps = [&](int count, int one_in) {
        for (int step = 0; step < count; ++step) {
          for (int i = 0; i < scene.count; i += one_in) broad.set(i, boxes[i]);
          broad.update();
        }
      };
      steps(1, 1);
      constexpr int lap = 17;  // Long enough to hold a failed attempt by `automatic`.
      row.emplace_back(1e3 * least_time([&] { steps(lap, scene.one_in); }) / lap);
      row[2] = static_cast<double>(broad.pairs().size());
    }
    table.rows.push_back(row);
  }
  return table;
}

Table whole_worlds() {
  Table table{"World::set_pose and World::pairs on 10,000 bodies, in ms a step",
              {"bodies", "moving", "pairs", "one thread", "all cores"}};
  std::vector<Vec3> ball(64);
  for (int i = 0; i < 64; ++i) ball[i] = detail::spread_direction(i, 64) / 2;
  for (const auto& [name, shape] : {std::pair("spheres", sphere(0.5)),
                                    {"boxes", box({1, 1, 1})},
                                    {"hulls of 64", convex(ball)}}) {
    for (const int one_in : {1, 20}) {
      std::vector<Cell> row{name, one_in == 1 ? "all" : "5%", 0.0};
      for (const int threads : {1, 0}) {
        Crowd crowd({10'000, 1, one_in});
        World world({.threads = threads});
        std::vector<BodyId> ids;
        for (const Aabb& at : crowd.boxes()) ids.push_back(world.add(shape, at.lo));
        double least = detail::infinity;
        for (int round = 0; round <= rounds; ++round) {
          constexpr int steps = 20;
          double seconds = 0;
          for (int step = 0; step < steps; ++step) {
            crowd.step();
            const double start = wall_seconds();
            for (const int i : crowd.moving()) world.set_pose(ids[i], crowd.boxes()[i].lo);
            row[2] = static_cast<double>(world.pairs().size());
            seconds += wall_seconds() - start;
          }
          least = std::min(least, seconds / steps);
        }
        row.emplace_back(1e3 * least);
      }
      table.rows.push_back(row);
    }
  }
  return table;
}

}  // namespace

void time_worlds(Report& report) {
  report.add(long_runs());
  report.add(awkward_times());
  report.add(whole_worlds());
}

}  // namespace abut::bench
