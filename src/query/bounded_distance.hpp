#pragma once

#include "abut/query.hpp"

namespace abut::detail {

/// As `distance`, but all its figures may be infinite if the shapes are further apart than `limit`.
Distance bounded_distance(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                          double limit, const DistanceOptions& options);

}  // namespace abut::detail
