#pragma once

#include <array>

#include "math/vector.hpp"

namespace abut::detail {

/// Takes a shape's own points into a PairFrame.
struct Placement {
  Pose pose{};
  Mat3 rotation{};
  Vec3 anchor{}, shift{};

  Vec3 place(Vec3 point) const { return rotation * (point - anchor) + shift; }

  /// `place` errs by a length of at most 6 roundoffs of this: 1 in the subtraction, 3 in the
  /// product, whose columns have unit length, 1 in the sum, and 2 in `shift` itself.
  double magnitude(Vec3 point) const { return sum_norm(point - anchor) + sum_norm(shift); }
};

/// The world's axes, with the origin moved close to two posed shapes. Rounding in this frame scales
/// with the shapes and the gap between them, however far they are from any origin.
struct PairFrame {
  /// An anchor is zero, or a point near its shape in that shape's own frame.
  PairFrame(const Pose& pose_a, Vec3 anchor_a, const Pose& pose_b, Vec3 anchor_b);

  std::array<Placement, 2> side;
  Vec3 origin;        ///< In the world, rounded.
  bool same_pose;     ///< Then the shapes' own coordinates settle every predicate.
  bool axis_aligned;  ///< Both rotations only permute and negate coordinates.
};

}  // namespace abut::detail
