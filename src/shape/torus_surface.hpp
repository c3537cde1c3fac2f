#pragma once

#include "abut/shape.hpp"
#include "shape/moments.hpp"

namespace abut::detail {

// Of the points within `minor` of a circle of radius `major` around z. Either may be the greater,
// or zero.

/// Throws Error if the tolerance would need more than max_triangles.
MeshData tessellate_torus(double major, double minor, double tolerance);

Moments torus_moments(double major, double minor);

}  // namespace abut::detail
