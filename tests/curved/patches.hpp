#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "abut/shape.hpp"
#include "support/random.hpp"

namespace abut::testing {

/// One B-spline basis function, by the recursion of Cox and de Boor.
inline long double spline_basis(const std::vector<double>& knots, std::size_t i, int degree,
                                long double t) {
  if (degree == 0) return knots[i] <= t && t < knots[i + 1] ? 1 : 0;
  const long double a = knots[i], b = knots[i + degree], c = knots[i + 1],
                    d = knots[i + degree + 1];
  return (b > a ? (t - a) / (b - a) * spline_basis(knots, i, degree - 1, t) : 0) +
         (d > c ? (d - t) / (d - c) * spline_basis(knots, i + 1, degree - 1, t) : 0);
}

/// The textbook formula, for a patch that has all its knots and weights.
inline Vec3 spline_point(const NurbsPatch& patch, long double u, long double v) {
  // The basis functions are zero at the last knot itself.
  u = std::min(u, std::nextafter(patch.knots_u.back() + 0.0L, -1e300L));
  v = std::min(v, std::nextafter(patch.knots_v.back() + 0.0L, -1e300L));
  long double x = 0, y = 0, z = 0, total = 0;
  for (std::size_t i = 0; i < patch.points.size(); ++i) {
    const long double in_u = spline_basis(patch.knots_u, i, patch.degree_u, u);
    for (std::size_t j = 0; j < patch.points[i].size(); ++j) {
      const long double share =
          in_u * spline_basis(patch.knots_v, j, patch.degree_v, v) * patch.weights[i][j];
      x += share * patch.points[i][j].x;
      y += share * patch.points[i][j].y;
      z += share * patch.points[i][j].z;
      total += share;
    }
  }
  return {static_cast<double>(x / total), static_cast<double>(y / total),
          static_cast<double>(z / total)};
}

/// A bumpy sheet over about [-1, 1]². With `rough`, knots may be unclamped or repeated until the
/// sheet tears.
inline NurbsPatch random_sheet(Random& random, bool rough = false) {
  NurbsPatch patch{1 + random.below(4), 1 + random.below(4)};
  const auto knots = [&](int degree) {
    std::vector<double> list;
    const int count = 2 * degree + 2 + random.below(4);
    const bool clamped = !rough || random.below(2) == 0;
    double knot = random.real(-2, 2);
    for (int i = 0, run = 0; i < count; ++i, ++run) {
      const bool end = clamped && (i <= degree || i >= count - degree);
      const bool must_move = i == degree + 1 || i == count - degree - 1 || run > degree;
      if (must_move || (!end && (!rough || random.below(3) == 0))) {
        knot += random.real(0.2, 1);
        run = 0;
      }
      list.push_back(knot);
    }
    return list;
  };
  patch.knots_u = knots(patch.degree_u);
  patch.knots_v = knots(patch.degree_v);
  const int rows = static_cast<int>(patch.knots_u.size()) - patch.degree_u - 1;
  const int columns = static_cast<int>(patch.knots_v.size()) - patch.degree_v - 1;
  for (int i = 0; i < rows; ++i) {
    patch.points.emplace_back();
    patch.weights.emplace_back();
    for (int j = 0; j < columns; ++j) {
      const Vec3 flat{2.0 * i / (rows - 1) - 1, 2.0 * j / (columns - 1) - 1, 0};
      patch.points.back().push_back(flat + Vec3{0, 0, random.real(-0.5, 0.5)} + random.point(0.03));
      patch.weights.back().push_back(random.real(0.5, 2));
    }
  }
  return patch;
}

/// A Bézier or B-spline profile of (radius, height, weight), turned about z. u goes round.
inline NurbsPatch revolved_patch(const std::vector<Vec3>& profile, int degree,
                                 const std::vector<double>& knots) {
  NurbsPatch patch{2, degree, {}, {0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4}, knots};
  constexpr std::array<double, 8> square{1, 1, 0, -1, -1, -1, 0, 1};
  for (int i = 0; i <= 8; ++i) {
    patch.points.emplace_back();
    patch.weights.emplace_back();
    for (const auto& [radius, height, weight] : profile) {
      patch.points.back().push_back({radius * square[i % 8], radius * square[(i + 6) % 8], height});
      patch.weights.back().push_back(weight * (i % 2 == 0 ? 1 : std::sqrt(0.5)));
    }
  }
  return patch;
}

inline NurbsPatch tube_patch(double radius, double length) {
  return revolved_patch({{radius, -length / 2, 1}, {radius, length / 2, 1}}, 1, {0, 0, 1, 1});
}

inline NurbsPatch globe_patch(double r) {
  const double w = std::sqrt(0.5);
  return revolved_patch({{0, -r, 1}, {r, -r, w}, {r, 0, 1}, {r, r, w}, {0, r, 1}}, 2,
                        {0, 0, 0, 1, 1, 2, 2, 2});
}

}  // namespace abut::testing
