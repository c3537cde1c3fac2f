#pragma once

#include "convex/core.hpp"

namespace abut::detail {

/// Where one shape's frame lies in another's.
struct Placing {
  Placing(const Pose& outer, const Pose& inner) {
    const Mat3 turn = rotation_of(outer);
    rotation = transposed(turn) * rotation_of(inner);
    offset = transposed_times(turn, inner.xyz() - outer.xyz());
  }

  Placing(const Mat3& turn, Vec3 shift) : rotation(turn), offset(shift) {}

  Vec3 apply(Vec3 point) const { return rotation * point + offset; }

  /// Bounds the rounding in a gap between shapes of these reaches. Taking Rᵀ as R⁻¹ costs 46
  /// roundoffs and the product 9; the rest covers a support point, a sum and a dot product.
  double error(double reaches) const {
    return 96 * roundoff * (reaches + length(offset) + least_size);
  }

  Mat3 rotation;
  Vec3 offset;
};

/// A piece of each of two cores.
struct Pieces {
  std::uint32_t a = no_hint, b = no_hint;

  friend bool operator==(const Pieces&, const Pieces&) = default;
};

/// A point of a Difference, and where it came from.
struct Vertex {
  Vec3 at, on_a;
  Pieces pieces;
};

/// Every b - a over two cores, in a's frame, scaled to a size of about 1. Its distance from the
/// origin is theirs from each other.
class Difference {
 public:
  Difference(const Core& a, const Core& b, const Placing& b_in_a)
      : a_(a),
        b_(b),
        b_in_a_(b_in_a),
        error_(b_in_a.error(a.reach + b.reach + a.radius + b.radius)),
        scale_(normaliser(error_ * 0x1p46)) {}

  const Core& a() const { return a_; }
  const Core& b() const { return b_; }
  const Placing& b_in_a() const { return b_in_a_; }
  double scale() const { return scale_; }
  double error() const { return error_ * scale_; }  ///< Scaled, like everything else here.
  bool is_curved() const { return a_.is_curved() || b_.is_curved(); }

  /// The lowest point along the unit vector `n`. Its height is a lower bound on the signed
  /// distance.
  Vertex lowest(Vec3 n, Pieces hint = {}) const {
    const Vec3 back = toward_a(n);
    return vertex({a_.furthest_piece(n, hint.a), b_.furthest_piece(back, hint.b)}, n, back);
  }

  /// Whether `low` is worth trying before `lowest`.
  bool can_guess() const { return (a_.can_guess() || b_.can_guess()) && !is_curved(); }

  /// A point that is nearly as low, found with no climbing. `d` may have any length but zero.
  Vertex low(Vec3 d) const { return vertex({a_.far_piece(d), b_.far_piece(toward_a(d))}, d, d); }

  /// The same among given pieces.
  Vertex lowest_of(Pieces pieces, Vec3 n) const {
    return vertex(pieces, n, is_curved() ? toward_a(n) : n);
  }

  /// A first guess at the direction from a to b.
  Vec3 between_centres() const {
    const Vec3 step = (b_in_a_.apply(b_.centre) - a_.centre) * scale_;
    return dot(step, step) > 1e-200 ? step * (1 / length(step)) : Vec3{0, 0, 1};
  }

  /// The opposite of `n`, in b's frame.
  Vec3 toward_a(Vec3 n) const { return transposed_times(b_in_a_.rotation, -n); }

 private:
  Vertex vertex(Pieces pieces, Vec3 n, Vec3 back) const {
    const Vec3 on_a = a_.support(pieces.a, n);
    return {(b_in_a_.apply(b_.support(pieces.b, back)) - on_a) * scale_, on_a, pieces};
  }

  const Core &a_, &b_;
  const Placing& b_in_a_;
  double error_, scale_;
};

}  // namespace abut::detail
