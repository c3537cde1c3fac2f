// Uses the core alone, with poses from Eigen. Exits with 0 if the answers are right.

#include <abut/abut.hpp>
#include <abut/eigen.hpp>
#include <cmath>
#include <cstdio>
#include <numbers>

int main() {
  // A quarter turn about y takes (1, 0, 0) to (0, 0, -1), which the lift leaves at height 2.
  const Eigen::Isometry3d placed =
      Eigen::Translation3d(0.25, 0.25, 3) *
      Eigen::AngleAxisd(std::numbers::pi / 2, Eigen::Vector3d::UnitY());
  const abut::Pose pose = abut::from_eigen(placed);
  const abut::Shape sheet = abut::mesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}});
  const abut::Distance gap = abut::distance(sheet, {}, sheet, pose);
  std::printf("distance %.17g\n", gap.distance);

  const bool right = std::abs(gap.distance - 2) < 1e-12 &&
                     abut::to_eigen(gap.point_b).isApprox(Eigen::Vector3d(0.25, 0.25, 2)) &&
                     abut::to_eigen(pose).isApprox(placed);
  return right ? 0 : 1;
}
