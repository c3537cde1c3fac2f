// Support points, eight edges at a time. Compiled once for each instruction set.

#if defined(ABUT_SIMD_SUPPORTS) == defined(HWY_TARGET_TOGGLE)
#ifdef ABUT_SIMD_SUPPORTS
#undef ABUT_SIMD_SUPPORTS
#else
#define ABUT_SIMD_SUPPORTS
#endif

#include "convex/difference.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

/// How steeply a hull's edges rise along one direction. The path taken reaches the last bits of an
/// answer, so these floats are not fused.
class Slopes {
 public:
  // A slope errs by five roundings of a float, times the direction's length.
  HWY_INLINE Slopes(const Hull& hull, Vec3 d)
      : hull_(hull),
        d_{all(static_cast<float>(d.x)), all(static_cast<float>(d.y)),
           all(static_cast<float>(d.z))},
        error_(sum_norm(d_) * all(0x1p-21F) + all(0x1p-120F)) {}

  /// Follows edges that surely rise until there is none.
  HWY_INLINE std::uint32_t climb(std::uint32_t vertex) const {
    for (std::uint32_t number = vertex;;) {
      const Hull::Fan& fan = hull_.fan(number);
      unsigned rising = 0;
      ABUT_UNROLL for (int at = 0; at < Hull::Fan::width; at += lane_count<float>) {
        rising |= at_most(error_, slopes(fan, at)) << at;
      }
      if (rising != 0) {
        number = vertex = fan.end[std::countr_zero(rising)];
      } else if (number = hull_.next_fan(number); number == 0) {
        return vertex;
      }
    }
  }

  /// Whether every edge that leaves this set of vertices surely falls. Then the highest of them
  /// is the highest of the hull.
  HWY_INLINE bool is_summit(const std::array<std::uint32_t, 3>& vertices) const {
    const Tag<std::uint32_t> tag;
    auto doubt = hn::Zero(tag);
    ABUT_UNROLL for (std::uint32_t number : vertices) {
      do {
        const Hull::Fan& fan = hull_.fan(number);
        ABUT_UNROLL for (int at = 0; at < Hull::Fan::width; at += lane_count<float>) {
          const auto end = load(fan.end + at);
          const auto stays =
              hn::Or(hn::Eq(end, all(vertices[0])),
                     hn::Or(hn::Eq(end, all(vertices[1])), hn::Eq(end, all(vertices[2]))));
          const auto level = hn::RebindMask(tag, hn::Le(hn::Neg(error_), slopes(fan, at)));
          doubt = hn::Or(doubt, hn::VecFromMask(tag, hn::AndNot(stays, level)));
        }
        number = hull_.next_fan(number);
      } while (number != 0);
    }
    return hn::AllFalse(tag, hn::MaskFromVec(doubt));
  }

 private:
  HWY_INLINE Lanes<float> slopes(const Hull::Fan& fan, int at) const {
    const Point<Lanes<float>> way = load_points(fan.way, at);
    return way[0] * d_[0] + way[1] * d_[1] + way[2] * d_[2];
  }

  const Hull& hull_;
  Point<Lanes<float>> d_;
  Lanes<float> error_;
};

/// How hard to look for a hull's support point.
enum class Effort {
  guess,  ///< Take it from the map of directions.
  climb,  ///< Climb from the given vertex.
  guess_and_climb
};

struct Support {
  Vec3 point;
  std::uint32_t piece;
};

HWY_INLINE Support far_point(const Core& core, Vec3 d, std::uint32_t from, Effort effort) {
  if (core.kind == Core::Kind::hull) {
    const bool guessed = effort != Effort::climb && core.hull->can_guess();
    std::uint32_t vertex = guessed ? core.hull->guess(d) : from;
    if (!guessed || effort != Effort::guess) vertex = Slopes(*core.hull, d).climb(vertex);
    return {core.hull->vertices()[vertex], vertex};
  }
  const std::uint32_t piece = core.furthest_piece(d, no_hint);
  return {core.support(piece, d), piece};
}

/// A point of the Difference that is lowest along `d`, or nearly. `d` need not have unit length.
HWY_INLINE Vertex low_point(const Difference& difference, Vec3 d, Pieces from, Effort effort) {
  const Support b = far_point(difference.b(), difference.toward_a(d), from.b, effort);
  const Support a = far_point(difference.a(), d, from.a, effort);
  return {(difference.b_in_a().apply(b.point) - a.point) * difference.scale(),
          a.point,
          {a.piece, b.piece}};
}

/// The greatest height of three vertices along `d`.
HWY_INLINE double up_to(const Hull& hull, Vec3 d, const std::array<std::uint32_t, 3>& top) {
  const std::span<const Vec3> at = hull.vertices();
  return std::max({dot(d, at[top[0]]), dot(d, at[top[1]]), dot(d, at[top[2]])});
}

/// How far a core reaches along the unit vector `d`. It is quick if the given vertices hold the
/// top.
HWY_INLINE double reach_along(const Core& core, Vec3 d, const std::array<std::uint32_t, 3>& top) {
  if (core.kind != Core::Kind::hull)
    return dot(d, core.support(core.furthest_piece(d, no_hint), d));
  if (Slopes(*core.hull, d).is_summit(top)) return up_to(*core.hull, d, top);
  return dot(d, core.hull->vertices()[core.hull->furthest(d, top[0])]);
}

/// The height of the Difference's lowest point along the unit vector `n`, as Difference::lowest
/// would give it. `likely` are the vertices that are thought to lie there.
HWY_INLINE double proved_gap(const Difference& difference, Vec3 n,
                             const std::array<Pieces, 3>& likely) {
  const auto [first, second, third] = likely;
  return (dot(n, difference.b_in_a().offset) -
          reach_along(difference.a(), n, {first.a, second.a, third.a}) -
          reach_along(difference.b(), difference.toward_a(n), {first.b, second.b, third.b})) *
         difference.scale();
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
