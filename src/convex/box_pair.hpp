#pragma once

#include <optional>

#include "convex/separation.hpp"

// Closed forms for a box against a box or a sphere. Each gives null where rounding leaves a doubt.
// Lengths are in the Difference's unit.

namespace abut::detail {

/// Whether two boxes are within `limit`, by their fifteen separating axes.
std::optional<bool> boxes_within(const Difference& boxes, double limit);

/// The least move that parts two boxes. Null also if they don't overlap.
std::optional<CoreGap> overlap_of_boxes(const Difference& boxes);

/// The gap between a box and a point outside it, in either order.
std::optional<CoreGap> box_and_point(const Difference& difference);

}  // namespace abut::detail
