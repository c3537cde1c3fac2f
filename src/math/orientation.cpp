#include "math/orientation.hpp"

#include "math/dyadic.hpp"

namespace abut::detail {

int orientation_exactly(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  for (int axis = 0; axis < 3; ++axis) {
    const double level = component(a, axis);
    if (component(b, axis) == level && component(c, axis) == level && component(d, axis) == level)
      return 0;
  }
  if (d == a || d == b || d == c) return 0;
  const ExactVec origin = exact(a);
  return dot(cross(exact(b) - origin, exact(c) - origin), exact(d) - origin).sign();
}

Vec3 exact_normal(Vec3 a, Vec3 b, Vec3 c) {
  const ExactVec origin = exact(a), normal = cross(exact(b) - origin, exact(c) - origin);
  return normal.is_zero() ? Vec3{} : unit(normal);
}

}  // namespace abut::detail
