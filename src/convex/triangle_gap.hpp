#pragma once

#include "math/pair_frame.hpp"

// Distances between two triangles that do not meet, in exact arithmetic. These take tens of
// microseconds, and are for the cases that doubles leave open.

namespace abut::detail {

/// The true distance lies in [lower, upper]. The points are in the PairFrame.
struct TriangleGap {
  double distance = 0, lower = 0, upper = 0;
  Vec3 point_a{}, point_b{};
};

/// The bounds are a few roundoffs of the distance apart, and `distance` is never 0.
TriangleGap exact_gap(const PairFrame& frame, const Corners& a, const Corners& b);

bool exactly_within(const PairFrame& frame, const Corners& a, const Corners& b, double margin);

}  // namespace abut::detail
