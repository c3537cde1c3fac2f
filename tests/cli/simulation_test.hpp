#pragma once

#include <cmath>

#include "cli/command_test.hpp"

namespace abut::test {

inline Vec3 vec3_of(const Json& list) { return {list.at(0), list.at(1), list.at(2)}; }

inline double gap_between(Vec3 a, Vec3 b) { return std::sqrt(dot(a - b, a - b)); }

/// The entry of that name in one of a report's lists.
inline Json named(const Json& list, std::string_view name) {
  for (const Json& entry : list) {
    if (entry.at("name").get<std::string>() == name) return entry;
  }
  throw std::runtime_error(fmt::format("nothing is named {}", name));
}

inline Pose pose_of(const Json& state, std::string_view body) {
  const Json pose = named(state.at("bodies"), body).at("pose");
  const Json& q = pose.at("wxyz");
  return {vec3_of(pose.at("xyz")), {q.at(0), q.at(1), q.at(2), q.at(3)}};
}

inline Vec3 velocity_of(const Json& state, std::string_view body) {
  return vec3_of(named(state.at("bodies"), body).at("velocity"));
}

inline double energy_of(const Json& state) {
  const Json& energy = state.at("energy");
  return energy.at("kinetic").get<double>() + energy.at("potential").get<double>();
}

/// Its folder also holds throw.json: a ball of 2 kg that flies free, and spins about z at 4 rad/s.
class SimulationTest : public CommandTest {
 protected:
  SimulationTest() {
    work.write("throw.json", R"({"gravity": [0, 0, -10], "step": 0.01, "bodies": [
      {"name": "ball", "shape": {"type": "sphere", "radius": 0.5}, "mass": 2,
       "pose": {"xyz": [0, 1, 5]}, "velocity": [3, 0, 0], "angular_velocity": [0, 0, 4]}]})");
  }

  Json simulate(std::string_view scene, std::string_view options) const {
    work.write("s.json", scene);
    return run_json(fmt::format("abut simulate s.json {}", options));
  }

  /// Where the thrown ball is.
  static Vec3 thrown_to(double time) { return {3 * time, 1, 5 - 5 * time * time}; }

  /// Euler's method is off by g·step·time / 2, and anything better by less.
  static double flight_error(double time) { return 0.051 * time + 1e-6; }
};

}  // namespace abut::test
