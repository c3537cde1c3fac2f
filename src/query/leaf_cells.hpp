#pragma once

#include <memory>

#include "curved/cells.hpp"
#include "shape/geometry.hpp"

namespace abut::detail {

/// Any shape but a compound, as cells. Of one that has no end, they hold what matters to things
/// within `radius` of `centre`, in its own frame. A mesh is only its surface.
std::unique_ptr<Cells> cells_of(const Geometry& leaf, Vec3 centre, double radius);

/// Half a millionth of the smaller one's size, not counting a point or a shape with no end.
double curved_tolerance(const Aabb& a, const Aabb& b, double rounding);

}  // namespace abut::detail
