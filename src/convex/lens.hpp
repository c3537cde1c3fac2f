#pragma once

#include "math/vector.hpp"

namespace abut::detail {

/// What two solids have in common.
struct Lens {
  double share = 0;  ///< Of the volume of the first.
  double error = 0;  ///< An estimate, for the share.
  Vec3 centroid{};
};

/// The unit ball and a ball that is no smaller, in closed form.
Lens lens_of_balls(Vec3 centre, double radius);

/// The unit ball and an ellipsoid along the axes, whose `radii` descend. `inside` is in both, and
/// `tolerance` is relative to the result.
Lens lens_of_ellipsoid(Vec3 centre, Vec3 radii, Vec3 inside, double tolerance);

}  // namespace abut::detail
