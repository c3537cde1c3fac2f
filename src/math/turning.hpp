#pragma once

#include "math/vector.hpp"

// Rotations as vectors: along the axis, and as long as the angle.

namespace abut::detail {

/// Of a quaternion that has unit length.
inline Mat3 matrix_of(const Quat& turn) {
  const auto [w, x, y, z] = turn;
  return {{Vec3{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
           Vec3{2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
           Vec3{2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}}};
}

/// Rodrigues's formula. Each entry is right to a few roundoffs of 1 plus the angle.
inline Mat3 turn_of(Vec3 spin) {
  const double angle = length(spin);
  if (angle == 0) return {};
  const auto [x, y, z] = spin * (std::sin(angle / 2) / angle);
  return matrix_of({std::cos(angle / 2), x, y, z});
}

/// The shortest turn, about the world's axes, from one pose's rotation to another's.
inline Vec3 spin_between(const Pose& from, const Pose& to) {
  if (from.matrix() == to.matrix()) return {};
  const Quat p = from.quat(), q = to.quat();
  const Vec3 u{p.x, p.y, p.z}, v{q.x, q.y, q.z};
  const Vec3 axis = v * p.w - u * q.w + cross(u, v);
  const double cosine = p.w * q.w + dot(u, v), sine = length(axis);
  if (sine == 0) return {};
  return axis * ((cosine < 0 ? -2 : 2) * std::atan2(sine, std::abs(cosine)) / sine);
}

/// Right-handed unit axes, as rows. The first is along `first`, and the second is as near as may be
/// to `second`. Either may be zero.
inline Mat3 axes_along(Vec3 first, Vec3 second) {
  if (first == Vec3{}) return {};
  const Vec3 x = unit(first);
  Vec3 z = second == Vec3{} ? second : cross(x, unit(second));
  if (max_norm(z) < 1e-8) z = cross(x, Mat3().row[next(longest_axis(x))]);
  const Vec3 y = unit(cross(z, x));
  return {{x, y, cross(x, y)}};
}

inline Pose pose_of(Vec3 xyz, const Mat3& rotation) {
  const auto& [a, b, c] = rotation.row;
  return Pose::from_matrix(xyz, {a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z});
}

}  // namespace abut::detail
