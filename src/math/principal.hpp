#pragma once

#include <functional>

#include "math/vector.hpp"

namespace abut::detail {

/// Turns conjugate semi-diameters of an ellipsoid, two at a time, into its principal ones. This is
/// Hestenes's one-sided Jacobi method, which keeps each coordinate's own relative accuracy.
inline void make_principal(std::array<Vec3, 3>& axes) {
  constexpr int most_sweeps = 24;  // It converges quadratically, in about four.
  bool turned = true;
  for (int sweep = 0; sweep < most_sweeps && turned; ++sweep) {
    turned = false;
    for (int i = 0; i < 3; ++i) {
      const Vec3 p = axes[i], q = axes[next(i)];
      const double pp = dot(p, p), qq = dot(q, q), pq = dot(p, q);
      if (pq * pq <= 16 * roundoff * roundoff * pp * qq) continue;
      const double cotangent = (qq - pp) / (2 * pq);  // Of twice the angle.
      const double tangent =
          1 / (cotangent + std::copysign(std::sqrt(1 + cotangent * cotangent), cotangent));
      const double cosine = 1 / std::sqrt(1 + tangent * tangent);
      axes[i] = (p - q * tangent) * cosine;
      axes[next(i)] = (q + p * tangent) * cosine;
      turned = true;
    }
  }
  std::ranges::sort(axes, std::greater(), [](Vec3 axis) { return dot(axis, axis); });
}

}  // namespace abut::detail
