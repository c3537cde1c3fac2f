#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

#include "abut/pose.hpp"

namespace abut::testing {

/// Gives the same numbers with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }
  double real(double lo, double hi) {
    return lo + (hi - lo) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  Vec3 point(double reach) {
    return {real(-reach, reach), real(-reach, reach), real(-reach, reach)};
  }
  Vec3 lattice_point(int count) {
    return {1.0 * below(count), 1.0 * below(count), 1.0 * below(count)};
  }

  /// Uniform on the sphere.
  Vec3 direction() {
    const double z = real(-1, 1), angle = real(0, full_turn), radius = std::sqrt(1 - z * z);
    return {radius * std::cos(angle), radius * std::sin(angle), z};
  }

  /// Uniform over rotations.
  Quat rotation() {
    const double share = real(0, 1), first = real(0, full_turn), second = real(0, full_turn);
    const double a = std::sqrt(share), b = std::sqrt(1 - share);
    return {a * std::cos(first), a * std::sin(first), b * std::cos(second), b * std::sin(second)};
  }

  Pose pose(double reach) { return {point(reach), rotation()}; }
  Pose quarter_turns(Vec3 xyz) { return Pose::from_rpy(xyz, lattice_point(4) * (full_turn / 4)); }

 private:
  static constexpr double full_turn = 2 * std::numbers::pi;
  std::mt19937_64 engine_;
};

}  // namespace abut::testing
