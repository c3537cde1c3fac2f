#include <fmt/core.h>

#include "dynamics/stages.hpp"
#include "harness/entrant.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

// A library's program, with one of its settings.
struct Player {
  std::size_t column;
  const char *program, *setting;
};

constexpr std::array dynamics_libraries{"abut", "Jolt", "Bullet"};
constexpr std::array<Player, 5> race_players{{{0, "dynamics_abut", ""},
                                              {1, "dynamics_jolt", "rounded"},
                                              {1, "dynamics_jolt", "sharp"},
                                              {2, "dynamics_bullet", "split"},
                                              {2, "dynamics_bullet", "plain"}}};
constexpr std::array<Player, 2> table_players{
    {{0, "dynamics_abut", "all pairs"}, {1, "dynamics_abut", "grid"}}};

// For each column, its fastest run.
using Outcomes = std::array<Outcome, 3>;

double dynamics_lead(const Outcomes& best) {
  return best[0].seconds < never ? std::min(best[1].seconds, best[2].seconds) / best[0].seconds
                                 : never;
}

class DynamicsRace {
 public:
  DynamicsRace(const std::filesystem::path& programs, bool peers, Report& report)
      : programs_(programs),
        racers_(race_players.data(), peers ? race_players.size() : 1),
        report_(report) {}

  void race_on_balls(const std::set<std::string>& wanted) const {
    Table times{"Balls in a box, in ms a step",
                {"balls", "side", "abut", "Jolt", "Bullet", "best peer / abut"}};
    Table quality{"Balls in a box, after 1,200 steps",
                  {"balls", "side", "abut's energy", "Jolt's energy", "Bullet's energy",
                   "abut's escapes", "Jolt's escapes", "Bullet's escapes"}};
    for (const auto& [name, density] : {std::pair("balls", 1.0), {"dense", 10}}) {
      for (const std::uint32_t count : {70, 1'000, 10'000}) {
        if (!wanted.contains(fmt::format("{}{}", name, count))) continue;
        const double side = 20 * std::cbrt(count / (70 * density));
        const Outcomes best = run(balls_stage({.count = count, .side = side}), racers_);
        std::vector<Cell> speeds{1.0 * count, side}, faults = speeds;
        for (const Outcome& run : best) {
          speeds.push_back(if_finite(1e3 * run.seconds));
          faults.emplace_back(run.seconds < never ? fmt::format("{:+.2g}", run.energy_gain) : "-");
        }
        for (const Outcome& run : best)
          faults.push_back(if_ran(run, static_cast<double>(run.escapes)));
        speeds.push_back(if_finite(dynamics_lead(best)));
        times.rows.push_back(speeds);
        quality.rows.push_back(faults);
      }
    }
    if (times.rows.empty()) return;
    report_.add(times);
    report_.add(quality);
  }

  void race_on_pile() const {
    const Outcomes best = run(pile_stage(), racers_);
    Table table{"A pile of 1,000 cubes",
                {"library", "ms a step", "over abut's", "drift in mm", "sideways alone"}};
    for (std::size_t i = 0; i < best.size(); ++i) {
      if (best[i].seconds == never) continue;
      table.rows.push_back({dynamics_libraries[i], 1e3 * best[i].seconds,
                            if_ran(best[0], best[i].seconds / best[0].seconds), 1e3 * best[i].drift,
                            1e3 * best[i].sideways_drift});
    }
    report_.add(table);
  }

  // `options_for` gives the balls for each of the values.
  template <class Options>
  void tabulate(const char* quantity, std::initializer_list<double> values,
                Options options_for) const {
    Table table{fmt::format("Balls in a box by {}, in ms a step", quantity),
                {quantity, "all pairs", "grid"}};
    for (const double value : values) {
      Stage stage = balls_stage(options_for(value));
      stage.rules.untimed_steps = 2;
      stage.rules.steps = std::min(1'200'000 / static_cast<int>(stage.actors.size()), 1200);
      const Outcomes best = run(stage, table_players);
      table.rows.push_back(
          {value, if_finite(1e3 * best[0].seconds), if_finite(1e3 * best[1].seconds)});
    }
    report_.add(table);
  }

 private:
  static Cell if_ran(const Outcome& run, double figure) {
    return run.seconds < never ? Cell(figure) : Cell("-");
  }

  // The players of one column are neighbours. A short trial chooses among them.
  std::vector<Player> fastest_of(std::span<const Player> players, Stage trial) const {
    trial.rules.untimed_steps = 10;
    trial.rules.steps =
        std::min(400'000 / static_cast<int>(trial.actors.size()), trial.rules.steps);
    std::vector<Player> chosen;
    for (const Player& player : players) {
      if (chosen.empty() || chosen.back().column != player.column) {
        chosen.push_back(player);
      } else if (run_once(trial, player).seconds < run_once(trial, chosen.back()).seconds) {
        chosen.back() = player;
      }
    }
    return chosen;
  }

  // A run that is long enough to even out the noise isn't repeated.
  Outcomes run(const Stage& stage, std::span<const Player> players) const {
    constexpr double long_run = 5;
    fmt::print(stderr, "{} bodies, {} steps\n", stage.actors.size(), stage.rules.steps);
    const std::vector<Player> chosen = fastest_of(players, stage);
    Outcomes best;
    best.fill({.seconds = never});
    for (int round = 0; round < rounds; ++round) {
      for (const Player& player : chosen) {
        Outcome& record = best[player.column];
        if (round > 0 && record.seconds * stage.rules.steps > long_run) continue;
        const Outcome outcome = run_once(stage, player);
        if (outcome.seconds < record.seconds) record = outcome;
      }
    }
    return best;
  }

  Outcome run_once(const Stage& stage, const Player& player) const {
    if (!std::filesystem::exists(programs_ / player.program)) {
      fmt::print(stderr, "{} is skipped: it was not built\n", player.program);
      return {.seconds = never};
    }
    Worker process(programs_ / player.program, player.setting);
    stage.send(process);
    if (!process.has_more()) {
      report_.fail(fmt::format("{} stopped on {} bodies", player.program, stage.actors.size()));
      return {.seconds = never};
    }
    const auto outcome = process.receive<Outcome>();
    if (player.program == std::string_view("dynamics_abut")) judge(outcome, stage);
    return outcome;
  }

  void judge(const Outcome& outcome, const Stage& stage) const {
    constexpr double most_gain = 1e-6, most_drift = 2e-3;
    if (std::abs(outcome.energy_gain) <= most_gain && outcome.escapes == 0 &&
        outcome.drift < most_drift)
      return;
    report_.fail(fmt::format("of {} bodies {} escape; energy changes by {:.3g}; drift is {:.3g}",
                             stage.actors.size(), outcome.escapes, outcome.energy_gain,
                             outcome.drift));
  }

  const std::filesystem::path& programs_;
  std::span<const Player> racers_;
  Report& report_;
};

}  // namespace

void race_on_dynamics(const std::set<std::string>& wanted, const std::filesystem::path& programs,
                      bool peers, Report& report) {
  const DynamicsRace race(programs, peers, report);
  race.race_on_balls(wanted);
  if (wanted.contains("pile")) race.race_on_pile();
  if (wanted.contains("counts")) {
    race.tabulate("count", {10, 20, 30, 40, 50, 60, 70, 300, 1e3, 1e4, 1e5}, [](double count) {
      return BallsOptions{.count = static_cast<std::uint32_t>(count),
                          .side = 20 * std::cbrt(std::max(count / 70, 1.0))};
    });
  }
  if (wanted.contains("triangles")) {
    race.tabulate("triangles", {8, 24, 48, 120, 240, 480, 960}, [](double triangles) {
      return BallsOptions{.count = 50,
                          .triangles = static_cast<std::uint32_t>(triangles),
                          .diameter = 4,
                          .side = 40};
    });
  }
  if (wanted.contains("diameters")) {
    race.tabulate("diameter over side", {0.05, 0.1, 0.15, 0.2, 0.25}, [](double share) {
      return BallsOptions{.count = 50, .diameter = 40 * share, .side = 40};
    });
  }
}

}  // namespace abut::bench
