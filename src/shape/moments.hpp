#pragma once

#include "abut/shape.hpp"
#include "math/vector.hpp"

namespace abut::detail {

/// The integrals of 1, p and p·pᵀ over a solid, where p is measured from `origin`.
struct Moments {
  /// Of a solid that is symmetric in x and y about its centre, with these means of x², y² and z².
  static Moments of_primitive(double volume, Vec3 centre, Vec3 mean_squares);

  /// Adds the tetrahedron from the origin to a triangle that is anticlockwise from outside.
  void add_cone_over(const Corners& triangle);

  /// Adds another solid, placed at `pose`.
  void add(const Moments& other, const Pose& pose);

  MassProperties at_density(double density) const;

  Vec3 origin{};
  double volume = 0;
  Vec3 first{};
  Mat3 second{{Vec3{}, Vec3{}, Vec3{}}};
};

}  // namespace abut::detail
