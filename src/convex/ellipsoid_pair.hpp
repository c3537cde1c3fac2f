#pragma once

#include "convex/difference.hpp"

namespace abut::detail {

/// Two ellipsoids after the linear map that makes the first the unit ball, and puts the axes of the
/// second along x, y and z, the longest first. Such a map keeps tangency, centroids and ratios of
/// volumes. No radius is ever squared beside another, so thin shapes lose no accuracy.
class EllipsoidPair {
 public:
  EllipsoidPair(Vec3 radii_a, Vec3 radii_b, const Placing& b_in_a);

  /// Where the two touch once both are scaled about their centres.
  struct Tangency {
    double scale;  ///< The root of Perram and Wertheim's contact function. It may be infinite.
    Vec3 point;    ///< After the map, as if the second's centre were `way`.
  };
  Tangency tangency() const;

  /// A point, given after the map, in a's frame.
  Vec3 unmapped(Vec3 point) const { return stretched(point) * size_; }

  /// The same for a Tangency's point, and a's unit normal there.
  Vec3 point_of(const Tangency& tangency) const { return stretched(tangency.point) * stride_; }
  Vec3 normal_of(const Tangency& tangency) const;

  Vec3 radii;    ///< Of the second.
  Vec3 way;      ///< The unit direction to its centre.
  double apart;  ///< The distance to its centre. It may be infinite.

 private:
  Vec3 stretched(Vec3 point) const { return transposed_times(axes_, point); }

  Mat3 axes_, duals_;  // By rows: where the mapped axes lie in a's frame, and their dual basis.
  double size_, stride_;
};

}  // namespace abut::detail
