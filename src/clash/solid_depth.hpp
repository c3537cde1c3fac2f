#pragma once

#include "shape/geometry.hpp"

// How far a point is inside a leaf of a torus, csg or implicit kind, in the leaf's own frame. Both
// give 0 for any other kind, and for a point that is outside.

namespace abut::detail {

/// Quick, and right to first order near a face.
double guess_solid_depth(const Geometry& leaf, Vec3 point);

/// It never overstates, and falls short by about `precision` at most.
double solid_depth(const Geometry& leaf, Vec3 point, double precision);

}  // namespace abut::detail
