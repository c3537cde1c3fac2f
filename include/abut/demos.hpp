#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "abut/rigid_body.hpp"

// Reference scenes. The same options give the same bodies on every machine.

namespace abut {

struct BallsOptions {
  std::uint32_t count = 70;      ///< At most 10,000,000.
  std::uint32_t triangles = 48;  ///< Of each ball: an even number from 4 to 100,000.
  double diameter = 1;           ///< The mean.
  double spread = 0.25;          ///< Diameters differ from the mean by up to this share of it.
  std::optional<double> side{};  ///< Of the box. None means 20·diameter·∛(count / 70).
  double speed = 5;              ///< The most along each axis.
  double spin = 5;               ///< Likewise, in radians a second.
  std::uint64_t seed = 1;
};

/// Perfectly elastic and frictionless polyhedral balls, apart from each other in a cube about the
/// origin. Its six fixed walls come last. Run it with no gravity. Throws Error if they don't fit.
std::vector<RigidBody> balls_in_a_box(const BallsOptions& options = {});

}  // namespace abut
