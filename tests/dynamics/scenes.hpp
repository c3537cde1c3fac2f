#pragma once

#include "abut/simulation.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"

namespace abut::testing {

using detail::length;

inline constexpr double gravity = 9.81, pi = std::numbers::pi;

inline Simulation weightless(SimulationOptions options = {}) {
  options.gravity = {};
  return Simulation(options);
}

inline BodyId add_floor(Simulation& run, double friction = 0.5) {
  return run.add(
      {.name = "floor", .shape = halfspace({0, 0, 1}, 0), .fixed = true, .friction = friction});
}

inline Vec3 place_of(const Simulation& run, BodyId body) { return run.pose(body).xyz(); }

inline double total_energy(const Simulation& run) {
  return run.energy().kinetic + run.energy().potential;
}

/// Runs on, and gives the events of all the steps.
inline std::vector<ContactEvent> events_over(Simulation& run, double seconds) {
  std::vector<ContactEvent> all;
  run.advance(seconds, [&] {
    for (const ContactEvent& event : run.events()) all.push_back(event);
  });
  return all;
}

}  // namespace abut::testing
