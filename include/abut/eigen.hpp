#pragma once

#include <Eigen/Geometry>

#include "abut/pose.hpp"

// Opt-in conversions. They are inline because Eigen's layout depends on the caller's flags.

namespace abut {

inline Vec3 from_eigen(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

/// Throws Error as Pose::from_matrix does.
inline Pose from_eigen(const Eigen::Isometry3d& pose) {
  const auto r = pose.linear();
  return Pose::from_matrix(
      from_eigen(Eigen::Vector3d(pose.translation())),
      {r(0, 0), r(0, 1), r(0, 2), r(1, 0), r(1, 1), r(1, 2), r(2, 0), r(2, 1), r(2, 2)});
}

inline Eigen::Vector3d to_eigen(Vec3 v) { return {v.x, v.y, v.z}; }

inline Eigen::Isometry3d to_eigen(const Pose& pose) {
  const std::array<double, 9> rows = pose.matrix();
  Eigen::Isometry3d result = Eigen::Isometry3d::Identity();
  result.linear() = Eigen::Map<const Eigen::Matrix<double, 3, 3, Eigen::RowMajor>>(rows.data());
  result.translation() = to_eigen(pose.xyz());
  return result;
}

}  // namespace abut
