#pragma once

#include <span>
#include <vector>

#include "abut/shape.hpp"
#include "math/vector.hpp"

namespace abut::detail {

/// The greatest degree of a surface in either direction.
inline constexpr int max_degree = 25;

/// A control point in homogeneous form.
struct Weighted {
  Vec3 point() const { return scaled / weight; }

  Vec3 scaled;  ///< The point times its weight.
  double weight;
};

inline Weighted blend(const Weighted& a, double share_a, const Weighted& b, double share_b) {
  return {a.scaled * share_a + b.scaled * share_b, a.weight * share_a + b.weight * share_b};
}

/// How a net's lines along u (axis 0) or v (axis 1) lie in its list.
struct NetLines {
  NetLines(std::size_t size, int columns, int axis)
      : count(axis == 0 ? columns : size / columns),
        order(axis == 0 ? size / columns : columns),
        apart(axis == 0 ? 1 : columns),
        step(axis == 0 ? columns : 1) {}

  std::size_t count, order;  ///< Lines, and points in each.
  std::size_t apart, step;   ///< From one line to the next, and from one point to the next.
};

/// A point of a surface, and its derivatives by the two parameters.
struct Tangents {
  Vec3 point, du, dv;
};

/// A rational Bézier patch over the unit square, with positive weights.
struct Bezier {
  Tangents at(double u, double v) const;

  int rows = 0, columns = 0;  ///< The degrees in u and in v, plus one.
  std::vector<Weighted> net;  ///< A row for each u index.
  /// The NURBS parameters at the square's corners (0, 0) and (1, 1).
  std::array<double, 2> from{}, to{};
  /// How far rounding may have moved a point from the true surface, in knot insertion and in `at`.
  double error = 0;
  /// On the square, no second derivative along a unit direction of the parameters is longer.
  double bend = 0;
};

/// Cuts a net in two at the middle of u (axis 0) or v (axis 1). All three have the same size.
void halve(std::span<const Weighted> net, int columns, int axis, std::span<Weighted> low,
           std::span<Weighted> high);

/// Leaves the part of a net between two values of u (axis 0) or v (axis 1), with from < to.
void trim(std::span<Weighted> net, int columns, int axis, double from, double to);

/// How far the points of a net's lines along one axis stray from those lines' chords.
double net_sag(std::span<const Vec3> net, int columns, int axis);

/// The distance from a point to a segment.
inline double segment_gap(Vec3 point, Vec3 from, Vec3 to) {
  const Vec3 arm = point - from, chord = to - from;
  const double along = dot(arm, chord) / std::max(dot(chord, chord), least_size * least_size);
  return length(arm - chord * std::clamp(along, 0.0, 1.0));
}

/// Points are sorted along this to find their neighbours, as no ordinary edge is square to it.
inline constexpr Vec3 skew_direction{0.4371, 0.5923, 0.6719};

/// The spans of a NURBS surface, a row for each span of u. Throws Error that names the field, for
/// bad degrees, points, knots or weights.
std::vector<Bezier> bezier_spans(const NurbsPatch& patch);

}  // namespace abut::detail
