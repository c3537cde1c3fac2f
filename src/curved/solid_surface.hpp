#pragma once

#include <functional>

#include "abut/shape.hpp"
#include "curved/formula.hpp"

namespace abut::detail {

/// The surface of the solid's share of `region`, which is bounded. It is closed, and anticlockwise
/// from outside. Where an expression is undefined there is material. Throws Error if the tolerance
/// would need more than max_triangles.
MeshData tessellate_solid(const Formula& formula, const Aabb& region, double tolerance);

/// Whether any of a ball matters. An empty function wants all.
using BallFilter = std::function<bool(Vec3 centre, double radius)>;

/// The same, but coarse or missing where it is not wanted, and open where `region` cuts it. It
/// stays coarser than the tolerance if half a million triangles would not do.
MeshData tessellate_solid(const Formula& formula, const Aabb& region, double tolerance,
                          const BallFilter& wanted);

}  // namespace abut::detail
