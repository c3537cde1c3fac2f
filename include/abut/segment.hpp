#pragma once

#include <optional>

#include "abut/shape.hpp"

namespace abut {

/// One end of the part of a segment that is in a shape.
struct SegmentEnd {
  double parameter = 0;  ///< From 0 at the segment's start to 1 at its end.
  Vec3 point{};
  /// The shape's outward unit normal, or zero where the segment's own end is in the shape.
  Vec3 normal{};
};

/// `entry` never comes after `exit`. They are at one place if the segment only touches the shape.
struct SegmentClip {
  SegmentEnd entry{}, exit{};
};

/// The part of the segment that is in a convex shape or a halfspace, to rounding error, or nothing
/// if it misses. Points are in the world frame, and may be equal. Throws Error for a mesh, a
/// compound, or a point that is not finite.
std::optional<SegmentClip> clip_segment(const Shape& shape, const Pose& pose, Vec3 from, Vec3 to);

}  // namespace abut
