#include <fmt/core.h>

#include <map>

#include "broad/crowd.hpp"
#include "harness/entrant.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

constexpr std::array broad_libraries{"abut", "FCL", "Coal", "Bullet", "CGAL"};

struct Runner {
  Runner(const std::filesystem::path& program, std::size_t index, const char* setting)
      : library(index), process(program, setting) {}

  Lap lap(int steps) {
    process.send(steps);
    return process.receive<Lap>();
  }

  std::size_t library;
  Worker process;
};

std::list<Runner> line_up(const std::filesystem::path& programs, bool peers, int count) {
  std::list<Runner> runners;
  const auto add = [&](const char* name, std::size_t library,
                       std::initializer_list<const char*> settings) {
    if (!std::filesystem::exists(programs / name)) return;
    for (const char* setting : settings) runners.emplace_back(programs / name, library, setting);
  };
  add("broad_abut", 0, {""});
  if (!peers) return runners;
  add("broad_fcl", 1, {"pointers", "array"});
  add("broad_coal", 2, {"pointers", "array"});
  add("broad_bullet", 3, {"tree"});
  // Adding boxes to it takes quadratic time.
  if (count <= 10'000) add("broad_bullet", 3, {"sweep"});
  add("broad_cgal", 4, {"200", "1000", "5000"});
  return runners;
}

// The runs are short, so the peers' trees have no time to decay.
Times race_on(const CrowdPlan& plan, std::list<Runner> runners, double& pairs, Report& report) {
  for (Runner& runner : runners) {
    runner.process.send(plan);
    runner.lap(3);
  }
  Times best{};
  best.fill(never);
  for (int round = 0; round < rounds; ++round) {
    for (Runner& runner : runners) {
      const Lap lap = runner.lap(std::min(200'000 / plan.count, 40));
      best[runner.library] = std::min(best[runner.library], lap.seconds);
      if (runner.library == 0) pairs = static_cast<double>(lap.pairs);
      if (static_cast<double>(lap.pairs) != pairs) {
        report.fail(fmt::format("abut finds {} pairs of boxes and {} finds {}", pairs,
                                broad_libraries[runner.library], lap.pairs));
      }
    }
  }
  return best;
}

}  // namespace

void race_on_broad_phases(const std::filesystem::path& programs, bool peers, Report& report) {
  Table times{"Broad phase, in ms a step",
              {"moving", "edges", "boxes", "pairs a box", "abut", "FCL", "Coal", "Bullet", "CGAL",
               "best peer / abut"}};
  Table means{"Broad phase: best peer / abut", {"moving", "geometric mean", "worst"}};
  for (const auto& [one_in, moving] : {std::pair(1, "all"), {20, "5%"}}) {
    std::vector<Times> all;
    for (const auto& [spread, edges] : {std::pair(1.0, "equal"), {100, "1:100"}}) {
      for (const int count : {1'000, 10'000, 100'000}) {
        fmt::print(stderr, "{} boxes, {}, {} moving\n", count, edges, moving);
        double pairs = 0;
        const Times best = all.emplace_back(
            race_on({count, spread, one_in}, line_up(programs, peers, count), pairs, report));
        std::vector<Cell>& row = times.rows.emplace_back(
            std::vector<Cell>{moving, edges, static_cast<double>(count), pairs / count});
        for (const double seconds : best) row.push_back(if_finite(1e3 * seconds));
        row.push_back(if_finite(lead(best)));
      }
    }
    means.rows.push_back(
        {moving, if_finite(mean_of(all, lead)), if_finite(lead(std::ranges::min(all, {}, lead)))});
  }
  report.add(means);
  report.add(times);
}

}  // namespace abut::bench
