#pragma once

#include <optional>

#include "convex/gjk.hpp"

// The queries on two convex shapes, by methods that cope with any input. Lengths are true ones,
// and points are in a's frame.

namespace abut::detail {

/// The true signed distance lies in [lower, upper].
struct Separation {
  double distance = 0, lower = 0, upper = 0;
  Vec3 normal{}, point_a{}, point_b{};
  Pieces top{};  ///< Those that reach furthest along the normal, if they are known.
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

/// The distance between the cores, in the Difference's unit, beyond which the shapes are surely
/// further apart than `margin`.
inline double core_limit(const Difference& difference, double margin) {
  const double reach = margin + difference.a().radius + difference.b().radius;
  return reach * difference.scale() * (1 + 4 * roundoff) + difference.error();
}

/// The signed distance between the cores, in the Difference's unit and without its error.
struct CoreGap {
  Vertex nearest;
  Plane plane;
  double distance, upper;
  Pieces top{};
};

/// Puts back the unit, the rounding error and the radii.
inline Separation separation_from(const Difference& difference, const CoreGap& gap, bool depth) {
  const auto& [nearest, plane, distance, upper, top] = gap;
  const double unit = 1 / difference.scale(), error = difference.error();
  const double radius_a = difference.a().radius, radii = radius_a + difference.b().radius;
  // Without a normal to report, the radii go along the line that `upper` was measured on.
  const Vec3 normal =
      !depth && radii > 0 && upper > error ? nearest.at * (1 / upper) : plane.normal;
  const Vec3 step = nearest.at * unit;
  Separation result{distance * unit - radii,
                    (std::min(plane.gap, distance) - error) * unit - radii,
                    (upper + error) * unit - radii,
                    normal,
                    nearest.on_a + normal * radius_a,
                    nearest.on_a + step - normal * difference.b().radius,
                    top};
  if (!depth && result.lower <= 0) {
    // Where the radii bridge the gap between the cores, both shapes hold this point.
    result.point_a = result.point_b = nearest.on_a + step * (radii > 0 ? radius_a / radii : 0);
  }
  return result;
}

/// Rounding error for polytopes, spheres and capsules; else a millionth of the smaller one's size.
inline double default_tolerance(const Difference& difference) {
  const double rounding = 8 * difference.error() / difference.scale();
  const double smaller = std::min(difference.a().size(), difference.b().size());
  return difference.is_curved() ? std::max(rounding, 0.5e-6 * smaller) : rounding;
}

}  // namespace abut::detail
