#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "math/vector.hpp"

namespace abut::detail {

/// A function's value and gradient at a point, in plain floating point.
struct Jet {
  double value;
  Vec3 gradient;
};

/// Holds every value that a function takes on a box. It is rounded outward. If the function may be
/// undefined anywhere on the box, it is the whole line.
struct Interval {
  double lo = -infinity, hi = infinity;
};

/// On a box, f(x) - gradient · (x - centre) lies in `rest`, in real arithmetic. Where f is smooth,
/// the width of `rest` falls with the square of the box's size. If f may be undefined, `rest` is
/// the whole line and `gradient` is zero.
struct Slope {
  Vec3 centre, gradient;
  Interval rest;
  Interval range;  ///< Of f itself: the tighter of what intervals and affine forms give.
  /// How much of the rest's width is owed to each axis, roughly. It is zero for an axis that f is
  /// linear along, and finite even where f is undefined.
  Vec3 blame;
};

/// A function of x, y and z. Immutable, and cheap to copy.
class Expression {
 public:
  /// Throws Error that names the column and the cause.
  static Expression parse(std::string_view text);

  /// The value is not finite where the function is undefined.
  Jet at(Vec3 point) const;
  Interval over(const Aabb& box) const;
  Slope slope_over(const Aabb& box) const;
  /// Holds the gradients on a box, those on both sides of a crease too. It may be all of space.
  Aabb gradient_over(const Aabb& box) const;

  /// f <= 0 where all of `parts` are, or where any is.
  struct Junction {
    bool all;
    std::vector<Expression> parts;
  };

  /// If the sign of f is that of a max or a min, its operands: as in max(a, b), -min(a, b),
  /// 2 * max(a, b) - 1 or abs(a) - b. Creases then keep second-order bounds.
  std::optional<Junction> junction() const;

  /// Whether the two are the same operations on the same numbers.
  friend bool operator==(const Expression& a, const Expression& b);

  std::size_t bytes() const;

 private:
  struct Tape;
  std::shared_ptr<const Tape> tape_;
};

}  // namespace abut::detail
