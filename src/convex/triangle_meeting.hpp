#pragma once

#include <array>
#include <optional>

#include "math/pair_frame.hpp"

// Exact tests on two closed triangles, each given in its own shape's frame. A triangle may be a
// segment or a point.

namespace abut::detail {

bool triangles_meet(const PairFrame& frame, const Corners& a, const Corners& b);

/// The longest segment in what two triangles share, in the world frame. They must meet.
std::array<Vec3, 2> shared_segment(const PairFrame& frame, const Corners& a, const Corners& b);

/// For two triangles of one mesh: whether they share more than their common corners span, or are
/// the same triangle and have an area.
bool triangles_overstep(const PairFrame& frame, const Corners& a, const Corners& b);

bool collinear(Vec3 a, Vec3 b, Vec3 c);

/// A ray leaves through a triangle that is anticlockwise when seen from further along it.
enum class Crossing { missed, enters, leaves, starts_on };

/// How the ray along +x from `point`, on the frame's second side, meets a triangle on its first.
/// The axis is that of Predicates. The ray is moved aside by an infinitesimal, the same for every
/// triangle, so it never meets an edge and crosses a closed surface an odd number of times from
/// the inside.
Crossing parity_crossing(const PairFrame& frame, const Corners& triangle, Vec3 point);

}  // namespace abut::detail
