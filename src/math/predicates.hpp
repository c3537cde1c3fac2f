#pragma once

#include <array>
#include <optional>

#include "math/dyadic.hpp"
#include "math/pair_frame.hpp"

namespace abut::detail {

/// Exact orientation tests among the corners of two posed triangles: points 0 to 2 belong to the
/// first and 3 to 5 to the second. Each test is tried in doubles against an error bound, and is
/// repeated in exact arithmetic only if that cannot tell.
///
/// The axes are the world's, or the shapes' own when both have the same pose.
class Predicates {
 public:
  Predicates(const PairFrame& frame, const Corners& a, const Corners& b);

  /// The sign of ((j - i) × (k - i)) · (l - i).
  int orient(int i, int j, int k, int l) {
    const double value = volume(i, j, k, l);
    if (std::abs(value) > volume_error_) return value > 0 ? 1 : -1;
    return flat_ ? 0 : orient_exactly(i, j, k, l);
  }

  /// The sign of one component of (j - i) × (k - i): the orientation seen along `axis`.
  int orient_along(int axis, int i, int j, int k) {
    const double value = area(axis, i, j, k);
    if (std::abs(value) > area_error_[axis]) return value > 0 ? 1 : -1;
    return orient_along_exactly(axis, i, j, k);
  }

  /// The sign of one component of i - j.
  int compare(int axis, int i, int j);

  /// How far along from `from` to `to` the plane through i, j and k is met. They must lie strictly
  /// on opposite sides. The point is right to about 1e-11 of the coordinates' magnitude.
  double crossing(int i, int j, int k, int from, int to);

  /// The same for the line through i and j, seen along `axis`.
  double crossing_along(int axis, int i, int j, int from, int to);

  /// An axis along which the triangles look large. Any axis would be correct.
  int best_view() const;

 private:
  using Point = std::array<double, 3>;

  double area(int axis, int i, int j, int k) const {
    const int u = next(axis), v = previous(axis);
    const Point &p = near_[i], &q = near_[j], &r = near_[k];
    return (q[u] - p[u]) * (r[v] - p[v]) - (q[v] - p[v]) * (r[u] - p[u]);
  }
  double volume(int i, int j, int k, int l) const {
    const Vec3 p = point(i);
    return dot(cross(point(j) - p, point(k) - p), point(l) - p);
  }
  Vec3 point(int i) const { return {near_[i][0], near_[i][1], near_[i][2]}; }

  void place_in_world();
  void place_in_frame();
  void bound_errors();
  bool same(int axis, int i, int j) const {
    return error_[axis] == 0 && near_[i][axis] == near_[j][axis];
  }
  bool same(int i, int j) const { return same(0, i, j) && same(1, i, j) && same(2, i, j); }
  bool is_accurate(double error, double span) const;
  int orient_exactly(int i, int j, int k, int l);
  int orient_along_exactly(int axis, int i, int j, int k);
  const ExactVec& exact_point(int i);
  Dyadic exact_area(int axis, int i, int j, int k);
  Dyadic exact_volume(int i, int j, int k, int l);

  // Left without initialisers: a pair of triangles is often settled in under 100 ns.
  const PairFrame& frame_;
  std::array<Vec3, 6> own_;
  std::array<Point, 6> near_;  // The points in doubles, give or take a common translation.
  Point error_;                // The most that a coordinate of near_ is off, by axis.
  Point area_error_;
  double volume_error_;
  double extent_;
  bool flat_;  // All six points share one coordinate exactly.
  std::array<std::optional<ExactVec>, 6> exact_;
};

}  // namespace abut::detail
