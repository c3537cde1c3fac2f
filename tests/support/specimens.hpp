#pragma once

#include <functional>
#include <string>
#include <vector>

#include "abut/shape.hpp"
#include "support/random.hpp"

namespace abut::testing {

/// A convex shape, with closed forms for it that share nothing with the library.
struct Specimen {
  std::string name;
  Shape shape;
  double reach;
  std::function<double(Vec3)> extent;   ///< The greatest d · x, for a unit d in its own frame.
  std::function<double(Vec3)> outside;  ///< A lower bound on a point's distance from it.
  std::function<Vec3(Vec3)> tip;        ///< A point x that attains the extent.
  std::vector<Vec3> core{};             ///< For a polytope, a sphere or a capsule, with `radius`.
  double radius = 0;
};

inline constexpr int specimen_kinds = 10;

/// Its lengths are about `size`. If `round`, they are small multiples of a quarter of it.
Specimen make_specimen(int kind, double size, bool round, Random& random);

struct ConvexEncounter {
  Specimen a, b;
  Pose pose_a, pose_b;
  std::string description;

  /// The gap between the two shapes' planes across the unit vector `n`, which points from a to b.
  double gap_along(Vec3 n) const;

  /// The size of the numbers involved, which rounding errors scale with.
  double span() const;
};

/// Aligned, concentric, touching or nearly so, at sizes from 1e-6 to 1e6.
ConvexEncounter hard_convex_encounter(std::uint64_t seed);

}  // namespace abut::testing
