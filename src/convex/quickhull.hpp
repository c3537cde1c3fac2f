#pragma once

#include <span>
#include <vector>

#include "abut/shape.hpp"

namespace abut::detail {

/// The exact convex hull of at least one point, as triangles that are anticlockwise from outside.
/// A flat hull has both its sides. A segment or a point is one triangle with repeated corners.
MeshData quickhull(std::span<const Vec3> points);

/// The corners of the polygon that `points` make when seen along `axis`, anticlockwise. Exact.
std::vector<std::uint32_t> outline(std::span<const Vec3> points, std::vector<std::uint32_t> chosen,
                                   int axis);

}  // namespace abut::detail
