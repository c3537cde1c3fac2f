#pragma once

#include "math/vector.hpp"

namespace abut::detail {

int orientation_exactly(Vec3 a, Vec3 b, Vec3 c, Vec3 d);

/// The exact sign of ((b - a) × (c - a)) · (d - a).
inline int orientation(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const Vec3 x = b - a, y = c - a, z = d - a;
  const double volume = dot(cross(x, y), z), last = sum_norm(z);
  // Each of the six terms is rounded eight times. An overflow makes the comparison false.
  // The small factor comes last, or a tiny side would underflow before a huge one made up for it.
  const double error = sum_norm(x) * sum_norm(y) * last * (9 * roundoff) + 0x1p-1000 * (1 + last);
  if (std::abs(volume) > error && error < 1e290) return volume > 0 ? 1 : -1;
  return orientation_exactly(a, b, c, d);
}

/// The direction of (b - a) × (c - a) at unit length, to a few roundoffs however thin the triangle
/// is. Zero if it has no area.
Vec3 exact_normal(Vec3 a, Vec3 b, Vec3 c);

/// Some unit vector square to `v`, which must not be zero.
inline Vec3 perpendicular(Vec3 v) {
  return unit(std::abs(v.x) > std::abs(v.z) ? Vec3{-v.y, v.x, 0} : Vec3{0, -v.z, v.y});
}

}  // namespace abut::detail
