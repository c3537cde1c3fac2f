#pragma once

#include <algorithm>
#include <array>
#include <cmath>

// How far along from 0 to 1 a polynomial is sure to stay positive. 1 means all the way.

namespace abut::detail {

/// For the chord from `start`, which is positive, to `end`, less dip · s · (1 - s).
inline double positive_share(double start, double end, double dip) {
  // In units of the largest term, so that no square overflows.
  const double scale = 1 / std::max({start, std::abs(end), std::abs(dip)});
  const double a = dip * scale, c = start * scale, b = end * scale - c - a;
  const double square = b * b - 4 * a * c;
  if (end > 0 && (a <= 0 || b >= 0 || square < 0)) return 1;
  const double root = std::sqrt(std::max(square, 0.0));
  const double share = b > 0 ? (b + root) / (-2 * a) : 2 * c / (root - b);
  return std::min(share, end > 0 ? 1 : 1 - 0x1p-52);
}

/// For a cubic in Bernstein form whose first coefficient is positive. The curve is in the hull of
/// its control polygon, whose lower side may join any two of the points.
inline double positive_share(const std::array<double, 4>& k) {
  double share = 1;
  for (int j = 1; j < 4; ++j) {
    for (int i = 0; i < j && k[j] <= 0; ++i) {
      if (k[i] > 0)
        share = std::min({share, 1 - 0x1p-52, (i + (j - i) * k[i] / (k[i] - k[j])) / 3});
    }
  }
  return share;
}

}  // namespace abut::detail
