#pragma once

#include <optional>

#include "convex/difference.hpp"
#include "expr/expression.hpp"

namespace abut::detail {

/// The length of a gradient. A function may have any scale, so its square may be out of range.
inline double steepness_of(Vec3 gradient) {
  const double plain = length(gradient);
  return plain > 1e-150 && plain < infinity ? plain
                                            : std::hypot(gradient.x, gradient.y, gradient.z);
}

/// A surface that bounds a solid. Its inside is where a function g is at most zero.
struct Wall {
  enum class Kind { plane, round, expression };

  /// g = normal · x - offset, for a unit `normal`.
  static Wall plane(Vec3 normal, double offset) { return {Kind::plane, normal, offset}; }

  /// The same wall on a solid that is at `placing`.
  Wall moved(const Placing& placing) const;

  /// The gradient is zero on a round wall's axis.
  Jet at(Vec3 point) const;

  /// Holds g at every point within `radius` of `point`.
  Interval around(Vec3 point, double radius) const;

  /// For a round wall: the size of its section through a point, which is linear in the point.
  double radius_at(Vec3 point) const { return dot(normal, point - centre) + offset; }

  /// For a plane or a round wall: the most that g changes over a unit of length.
  double steepness() const { return kind == Kind::plane ? 1 : std::sqrt(1 + dot(normal, normal)); }

  /// Takes a point into an expression's own frame, or to where a round wall is a circle or a
  /// sphere.
  Vec3 to_own(Vec3 point) const { return metric * (point - centre); }

  Kind kind = Kind::plane;
  /// A round wall has g = |metric · (x - centre)| - normal · (x - centre) - offset, which is
  /// convex. The metric's rows are square to each other, the longest has unit length, and the last
  /// is zero for a cylinder or a cone. An expression's metric is the rotation into its own frame.
  Vec3 normal{};
  double offset = 0;
  Vec3 centre{};
  Mat3 metric{};
  std::optional<Expression> function{};
  /// If `minor_radius` is not zero, the expression is that of a torus around its own z.
  double major_radius = 0, minor_radius = 0;
};

}  // namespace abut::detail
