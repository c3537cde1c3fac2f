#pragma once

#include <array>

namespace abut {

/// The largest magnitude of a coordinate or a length. Squares of such numbers stay finite.
inline constexpr double max_coordinate = 1e150;

/// A point or a direction.
struct Vec3 {
  double x = 0, y = 0, z = 0;

  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, double s) { return {a.x * s, a.y * s, a.z * s}; }
constexpr Vec3 operator*(double s, Vec3 a) { return a * s; }
constexpr Vec3 operator/(Vec3 a, double s) { return {a.x / s, a.y / s, a.z / s}; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A rotation as a quaternion, scalar part first.
struct Quat {
  double w = 1, x = 0, y = 0, z = 0;
};

/// An axis-aligned box. It is empty when `lo` exceeds `hi`.
struct Aabb {
  Vec3 lo{}, hi{};
};

/// A rotation followed by a translation. Always finite and rigid.
///
/// Exact queries take a point v to be at matrix()·v + xyz(), in real arithmetic. Quarter and half
/// turns about the axes give a matrix of exact zeros and ones, so touching faces stay touching.
class Pose {
 public:
  /// The identity.
  Pose() = default;

  /// Normalises `rotation`. Throws Error if it is zero, or if any number is not finite.
  Pose(Vec3 xyz, Quat rotation = {});

  /// Turns about the fixed x, y and z axes in that order, in radians, as URDF does.
  static Pose from_rpy(Vec3 xyz, Vec3 rpy);

  /// Keeps a matrix that is a rotation to double precision, and mends one that is within 1e-5 of
  /// a rotation, as one stored in floats is. Throws Error for a scale, a shear or a reflection.
  static Pose from_matrix(Vec3 xyz, const std::array<double, 9>& row_major);

  Vec3 xyz() const { return xyz_; }

  /// The unit quaternion with w >= 0.
  Quat quat() const;

  /// The rotation, row by row.
  std::array<double, 9> matrix() const { return matrix_; }

  Pose inverse() const;

  /// The pose that applies `inner` first and then this one.
  Pose operator*(const Pose& inner) const;

  /// Where this pose puts `point`.
  Vec3 apply(Vec3 point) const;

  friend bool operator==(const Pose&, const Pose&) = default;

 private:
  std::array<double, 9> matrix_{1, 0, 0, 0, 1, 0, 0, 0, 1};
  Vec3 xyz_{};
};

}  // namespace abut
