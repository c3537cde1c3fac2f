// A triangle against a triangle in each lane. padding.md bounds the rounding.

#if defined(ABUT_SIMD_TRIANGLE_TESTS) == defined(HWY_TARGET_TOGGLE)
#ifdef ABUT_SIMD_TRIANGLE_TESTS
#undef ABUT_SIMD_TRIANGLE_TESTS
#else
#define ABUT_SIMD_TRIANGLE_TESTS
#endif

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

/// The gap between two triangles along any direction, times its length. A plane between two sets
/// proves a gap however it was found, so the direction need not be accurate.
template <class V>
HWY_INLINE V gap_along(const Point<V>& n, const Triple<V>& a, const Triple<V>& b) {
  const V a0 = dot(n, a[0]), a1 = dot(n, a[1]), a2 = dot(n, a[2]);
  const V b0 = dot(n, b[0]), b1 = dot(n, b[1]), b2 = dot(n, b[2]);
  return hn::Max(min3(b0, b1, b2) - max3(a0, a1, a2), min3(a0, a1, a2) - max3(b0, b1, b2));
}

template <class V>
HWY_INLINE V squared_gap_along(const Point<V>& n, const Triple<V>& a, const Triple<V>& b) {
  return positive_square(gap_along(n, a, b)) / (dot(n, n) + tiny<V>());
}

struct Verdict {
  unsigned maybe = 0;  ///< Lanes not proved apart.
  unsigned sure = 0;   ///< Those of them that are proved to meet.
};

/// Lanes in which no edge has a plane beside it, square to its triangle, that parts the two.
template <class V>
HWY_INLINE unsigned not_side_by_side(const Triple<V>& a, const Triple<V>& b, V padding) {
  const Triple<V> edge_a = edges_of(a), edge_b = edges_of(b);
  const Point<V> normal_a = cross(edge_a[0], edge_a[1]), normal_b = cross(edge_b[0], edge_b[1]);
  V gap = constant<V>(0);
  for (int i = 0; i < 3; ++i) {
    const Point<V> out_a = cross(edge_a[i], normal_a), out_b = cross(edge_b[i], normal_b);
    gap = max3(gap, sub_mul(gap_along(out_a, a, b), sum_norm(out_a), padding),
               sub_mul(gap_along(out_b, a, b), sum_norm(out_b), padding));
  }
  return at_most(gap, tiny<V>());
}

/// Bounds for a probe `a` and a leaf's triangle `b`, whose first corners are `step` apart.
template <class V>
struct DeterminantErrors {
  HWY_INLINE DeterminantErrors(const Triple<V>& edge_a, const Triple<V>& edge_b,
                               const Point<V>& step, V padding) {
    const auto longest = [padding](const Triple<V>& e) HWY_ATTR {
      return hn::Sqrt(max3(dot(e[0], e[0]), dot(e[1], e[1]), dot(e[2], e[2]))) + padding;
    };
    const V a = longest(edge_a), b = longest(edge_b);
    const V reach = (hn::Sqrt(dot(step, step)) + a + b) * padding;
    const V from_a = reach * constant<V>(21.0 / 64), from_b = reach * constant<V>(4.5 / 64);
    const V from_step = padding * constant<V>(18.0 / 64);
    side_a = b * mul_add(from_step, b, from_b + from_b);
    side_b = a * mul_add(from_step, a, from_a + from_a);
    twist = mul_add(b, mul_add(from_step, a, from_a), a * from_b);
  }

  V side_a, side_b;  ///< For that triangle's corners against the other's plane.
  V twist;
};

/// Triangles meet only if an edge of one meets the other. An edge misses if its ends are on one
/// side of the plane, or if it passes the other's edges with mixed twists. A sign counts only when
/// it exceeds its error bound, so flat and degenerate pairs come out as neither.
template <class V>
HWY_INLINE Verdict test_triangles(const Triple<V>& a, const Triple<V>& b, V padding,
                                  unsigned live) {
  const Triple<V> edge_a = edges_of(a), edge_b = edges_of(b);
  const DeterminantErrors<V> error(edge_a, edge_b, b[0] - a[0], padding);

  const Point<V> normal_a = cross(edge_a[0], edge_a[1]), normal_b = cross(edge_b[0], edge_b[1]);
  Point<V> side_a, side_b;
  ABUT_UNROLL for (int i = 0; i < 3; ++i) {
    side_a[i] = dot(normal_b, a[i] - b[0]);
    side_b[i] = dot(normal_a, b[i] - a[0]);
  }
  live &= at_most(one_sided(side_a[0], side_a[1], side_a[2]), error.side_a) &
          at_most(one_sided(side_b[0], side_b[1], side_b[2]), error.side_b);
  if (live == 0) return {};

  Triple<V> twist;
  ABUT_UNROLL for (int i = 0; i < 3; ++i) {
    ABUT_UNROLL for (int j = 0; j < 3; ++j) {
      twist[i][j] = dot(cross(edge_a[i], edge_b[j]), b[j] - a[i]);
    }
  }
  // Positive values are proofs: that some edge pierces, and that every edge misses.
  V pierces = constant<V>(-1), misses = constant<V>(1);
  const auto weigh = [&](V start, V end, V side_error, V x, V y, V z) HWY_ATTR {
    const V same_side = hn::Max(hn::Min(start, end), hn::Neg(hn::Max(start, end)));
    const V same_twist = one_sided(x, y, z);
    pierces = hn::Max(pierces, hn::Min(hn::Neg(same_side) - side_error, same_twist - error.twist));
    misses = hn::Min(misses, hn::Max(same_side - side_error, hn::Neg(same_twist) - error.twist));
  };
  ABUT_UNROLL for (int i = 0; i < 3; ++i) {
    weigh(side_a[i], side_a[next(i)], error.side_a, twist[i][0], twist[i][1], twist[i][2]);
    weigh(side_b[i], side_b[next(i)], error.side_b, twist[0][i], twist[1][i], twist[2][i]);
  }
  const V zero = constant<V>(0);
  const unsigned sure = live & ~at_most(pierces, zero);
  unsigned doubt = live & ~sure & at_most(misses, zero);
  if (doubt != 0) doubt &= not_side_by_side(a, b, padding);
  return {sure | doubt, sure};
}

/// The nearest points of two triangles that don't meet.
template <class V>
struct Nearest {
  V squared;
  Point<V> on_a, step;
  Point<V> tangent[2];  ///< Ways in which the points may slide, or zero. `step` is square to them.
};

template <class V>
HWY_INLINE void keep_nearer(Nearest<V>& best, const Point<V>& on_a, const Point<V>& step,
                            const Point<V>& first, const Point<V>& second) {
  const V squared = dot(step, step);
  const auto nearer = hn::Lt(squared, best.squared);
  best = {hn::Min(squared, best.squared),
          choose(nearer, on_a, best.on_a),
          choose(nearer, step, best.step),
          {choose(nearer, first, best.tangent[0]), choose(nearer, second, best.tangent[1])}};
}

/// `edge` if `share` is strictly between 0 and 1, else zero.
template <class V>
HWY_INLINE Point<V> if_inside(V share, const Point<V>& edge) {
  const V zero = constant<V>(0);
  return choose(hn::Gt(share * (constant<V>(1) - share), zero), edge, Point<V>{zero, zero, zero});
}

/// Each corner of `other` against the face of `face`. Points outside are clamped into it.
template <bool FaceIsA, class V>
HWY_INLINE void try_face(Nearest<V>& best, const Triple<V>& face, const Triple<V>& edge,
                         const Triple<V>& other) {
  const Point<V> normal = cross(edge[2], edge[0]);
  const V scale = constant<V>(1) / (dot(normal, normal) + tiny<V>());
  const Point<V> to_u = cross(normal, edge[2]) * scale, to_v = cross(normal, edge[0]) * scale;
  ABUT_UNROLL for (int i = 0; i < 3; ++i) {
    const Point<V> from_corner = other[i] - face[0];
    const V u = clamp_to_unit(dot(from_corner, to_u));
    const V v = hn::Min(hn::Max(dot(from_corner, to_v), constant<V>(0)), constant<V>(1) - u);
    const Point<V> foot = sub_scale(edge[0] * u, edge[2], v);
    keep_nearer(best, FaceIsA ? face[0] + foot : other[i],
                FaceIsA ? from_corner - foot : foot - from_corner, edge[0], edge[2]);
  }
}

/// Every candidate joins two points of the triangles, so the result is an upper bound on the
/// distance however ill-conditioned the pair is. Members that the caller ignores cost nothing.
template <class V>
HWY_INLINE Nearest<V> nearest_points(const Triple<V>& a, const Triple<V>& b) {
  const Triple<V> edge_a = edges_of(a), edge_b = edges_of(b);
  Point<V> square_a, square_b, inverse_a, inverse_b;
  ABUT_UNROLL for (int i = 0; i < 3; ++i) {
    square_a[i] = dot(edge_a[i], edge_a[i]);
    square_b[i] = dot(edge_b[i], edge_b[i]);
    inverse_a[i] = constant<V>(1) / (square_a[i] + tiny<V>());
    inverse_b[i] = constant<V>(1) / (square_b[i] + tiny<V>());
  }
  Nearest<V> best{constant<V>(1e30), a[0], a[0], {a[0], a[0]}};
  ABUT_UNROLL for (int i = 0; i < 3; ++i) {
    ABUT_UNROLL for (int j = 0; j < 3; ++j) {
      const Point<V> apart = b[j] - a[i];
      const V both = dot(edge_a[i], edge_b[j]);
      const V on_a = dot(edge_a[i], apart), on_b = dot(edge_b[j], apart);
      const V skew = hn::Max(mul_sub(square_a[i], square_b[j], both * both), tiny<V>());
      const V guess = clamp_to_unit(mul_sub(on_a, square_b[j], both * on_b) / skew);
      const V t = clamp_to_unit(mul_sub(guess, both, on_b) * inverse_b[j]);
      const V s = clamp_to_unit(mul_add(t, both, on_a) * inverse_a[i]);
      keep_nearer(best, scale_add(edge_a[i], s, a[i]),
                  sub_scale(scale_add(edge_b[j], t, apart), edge_a[i], s), if_inside(s, edge_a[i]),
                  if_inside(t, edge_b[j]));
    }
  }
  try_face<true>(best, a, edge_a, b);
  try_face<false>(best, b, edge_b, a);
  return best;
}

/// `step` with its rounding error along the tangents removed. A short step between long triangles
/// points so roughly that the gap along it would fall well short of its length.
template <class V>
HWY_INLINE Point<V> true_direction(const Nearest<V>& nearest) {
  const auto without = [](const Point<V>& v, const Point<V>& part) HWY_ATTR {
    return sub_scale(v, part, dot(v, part) / (dot(part, part) + tiny<V>()));
  };
  const Point<V> across = without(nearest.tangent[1], nearest.tangent[0]);
  return without(without(nearest.step, across), nearest.tangent[0]);
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
