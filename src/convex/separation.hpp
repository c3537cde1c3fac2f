#pragma once

#include <optional>

#include "convex/gjk.hpp"

// The queries on two convex shapes. Lengths are true ones, and points are in a's frame.

namespace abut::detail {

/// The true signed distance lies in [lower, upper].
struct Separation {
  double distance = 0, lower = 0, upper = 0;
  Vec3 normal{}, point_a{}, point_b{};
};

/// False proves that the shapes are further apart than `margin`. `memory` may be null.
bool convex_within(const Difference& difference, double margin, SimplexMemory* memory);

struct SeparationGoal {
  double tolerance = 0;
  bool depth = false;        ///< Without it, the result for an overlap is only not above 0.
  double beyond = infinity;  ///< Further than this, `lower` alone is wanted.
};

Separation separate(const Difference& difference, const SeparationGoal& goal,
                    SimplexMemory* memory);

/// Rounding error for polytopes, spheres and capsules; else a millionth of the smaller one's size.
inline double default_tolerance(const Difference& difference) {
  const double rounding = 8 * difference.error() / difference.scale();
  const double smaller = std::min(difference.a().size(), difference.b().size());
  return difference.is_curved() ? std::max(rounding, 0.5e-6 * smaller) : rounding;
}

}  // namespace abut::detail
