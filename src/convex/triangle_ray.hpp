#pragma once

#include "math/pair_frame.hpp"

namespace abut::detail {

/// Casts one ray at the triangles of one posed mesh. Hit or miss is exact, also for a ray in a
/// triangle's plane and for triangles with no area.
class TriangleRay {
 public:
  /// `direction` may have any length but zero.
  TriangleRay(const Pose& pose, Vec3 origin, Vec3 direction, double limit = infinity);

  /// The distance to the first point of the triangle on the ray; infinite if none is within the
  /// limit.
  double distance_to(const Corners& own) const;

  /// The triangle's unit normal on the ray's side. Where there is no such side, the ray reversed.
  Vec3 facing_normal(const Corners& own) const;

 private:
  double exact_distance_to(const Corners& own) const;

  Placement mesh_;  // Into the world's axes, about the ray's origin.
  Vec3 origin_, direction_;
  Vec3 unit_;
  double limit_;
};

}  // namespace abut::detail
