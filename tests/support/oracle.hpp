#pragma once

#include <gmpxx.h>

#include <array>
#include <vector>

#include "abut/pose.hpp"

// Exact geometry by a method that the library doesn't use: GJK over GMP's integers. It treats any
// list of points as its convex hull, so it has no special case for anything degenerate.

namespace abut::oracle {

using Point = std::array<mpq_class, 3>;
using Hull = std::vector<Point>;

/// R·v + t, with no rounding.
Point exact(Vec3 v, const Pose& pose = {});
Hull exact(const std::array<Vec3, 3>& corners, const Pose& pose = {});

/// from + share · (to - from)
Point between(const Point& from, const Point& to, const mpq_class& share);

mpq_class squared_distance(const Hull& a, const Hull& b);

/// The same for their bounding boxes: a quick lower bound.
mpq_class squared_box_distance(const Hull& a, const Hull& b);

bool meet(const Hull& a, const Hull& b);

/// Whether two triangles share a point outside the hull of their common corners, or are the same
/// and have an area.
bool overstep(const Hull& a, const Hull& b);

inline mpq_class square(double value) { return mpq_class(value) * mpq_class(value); }

/// The square root, to about a roundoff.
double root(const mpq_class& value);

}  // namespace abut::oracle
