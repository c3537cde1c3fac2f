#pragma once

#include <cstdio>

#include "abut/pose.hpp"
#include "harness/channel.hpp"
#include "harness/timing.hpp"

// A scene of rigid bodies in plain numbers, which every library can take.

namespace abut::bench {

inline constexpr double stage_step = 1.0 / 120;

struct StageRules {
  double side = 0;  ///< Of the box about the origin. With 0 there is only a floor at z = 0.
  double gravity = 0, friction = 0, restitution = 0;
  int untimed_steps = 0, steps = 1200;
};

/// The hull of some of a stage's points, or with none a unit cube.
struct StageShape {
  std::size_t first_point = 0, points = 0;
  double mass = 0;
  Vec3 centre{};
  std::array<double, 9> inertia{};
};

struct Actor {
  std::size_t shape = 0;
  Vec3 xyz{};
  Quat rotation{};
  Vec3 velocity{}, spin{};
  bool watched = false;  ///< Whether its drift counts.
};

struct Stage {
  static Stage receive(Channel& from) {
    return {from.receive<StageRules>(), from.receive_all<Vec3>(), from.receive_all<StageShape>(),
            from.receive_all<Actor>()};
  }

  void send(Channel& to) const {
    to.send(rules);
    to.send(points);
    to.send(shapes);
    to.send(actors);
  }

  std::span<const Vec3> points_of(const StageShape& shape) const {
    return std::span(points).subspan(shape.first_point, shape.points);
  }

  /// The walls or the floor as thick boxes, for libraries in which a plane pairs with every body.
  std::vector<Aabb> slabs() const {
    constexpr double thickness = 4, half_floor = 20;
    if (rules.side == 0)
      return {{{-half_floor, -half_floor, -thickness}, {half_floor, half_floor, 0}}};
    const double inner = rules.side / 2, outer = inner + thickness;
    const Vec3 hi{outer, outer, outer};
    std::vector<Aabb> walls;
    for (const Vec3 lo :
         {Vec3{inner, -outer, -outer}, {-outer, inner, -outer}, {-outer, -outer, inner}})
      walls.insert(walls.end(), {{lo, hi}, {-hi, -lo}});
    return walls;
  }

  StageRules rules{};
  std::vector<Vec3> points{};
  std::vector<StageShape> shapes{};
  std::vector<Actor> actors{};
};

struct Outcome {
  double seconds = 0;       ///< The mean for a step.
  double energy_gain = 0;   ///< Kinetic, as a share of that at the start.
  std::size_t escapes = 0;  ///< Bodies whose centres were ever seen outside the box.
  double drift = 0;         ///< The furthest that a watched body ends from its start.
  double sideways_drift = 0;
};

/// A Contender is made from a Stage. It has step(), which is timed, kinetic_energy(), and
/// centre(actor).
template <class Contender>
Outcome play(Contender& contender, const Stage& stage) {
  constexpr int steps_a_look = 20;
  const StageRules& rules = stage.rules;
  const double energy = contender.kinetic_energy();
  std::vector<bool> escaped(stage.actors.size());
  Outcome outcome;
  for (int step = 0; step < rules.untimed_steps; ++step) contender.step();
  for (int step = 0; step < rules.steps;) {
    const double start = thread_seconds();
    for (const int end = std::min(step + steps_a_look, rules.steps); step < end; ++step)
      contender.step();
    outcome.seconds += (thread_seconds() - start) / rules.steps;
    for (std::size_t i = 0; rules.side > 0 && i < escaped.size(); ++i) {
      const auto [x, y, z] = contender.centre(i);
      if (!(std::max({std::abs(x), std::abs(y), std::abs(z)}) < rules.side / 2)) escaped[i] = true;
    }
  }
  outcome.escapes = static_cast<std::size_t>(std::count(escaped.begin(), escaped.end(), true));
  if (energy > 0) outcome.energy_gain = contender.kinetic_energy() / energy - 1;
  for (std::size_t i = 0; i < stage.actors.size(); ++i) {
    if (!stage.actors[i].watched) continue;
    const auto [x, y, z] = contender.centre(i) - stage.actors[i].xyz;
    outcome.drift = std::max(outcome.drift, std::hypot(x, y, z));
    outcome.sideways_drift = std::max(outcome.sideways_drift, std::hypot(x, y));
  }
  return outcome;
}

/// Plays each stage that the driver sends, until it hangs up.
template <class Contender, class Setting>
int serve_stages(Setting setting) try {
  Channel driver(STDIN_FILENO);
  while (driver.has_more()) {
    const Stage stage = Stage::receive(driver);
    Contender contender(stage, setting);
    driver.send(play(contender, stage));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace abut::bench
