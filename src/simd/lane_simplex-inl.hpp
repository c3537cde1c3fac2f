// GJK's simplex across SIMD lanes. Compiled once for each instruction set.

#if defined(ABUT_SIMD_LANE_SIMPLEX) == defined(HWY_TARGET_TOGGLE)
#ifdef ABUT_SIMD_LANE_SIMPLEX
#undef ABUT_SIMD_LANE_SIMPLEX
#else
#define ABUT_SIMD_LANE_SIMPLEX
#endif

#include "convex/simplex.hpp"
#include "simd/four-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

/// Three vertices of a Difference, which may repeat. A step weighs every edge and face at once, so
/// that it has no branch to mispredict, and puts the new vertex in place of one that isn't needed.
class LaneSimplex {
 public:
  HWY_INLINE void start(const Vertex& vertex) {
    vertices_[0] = vertices_[1] = vertices_[2] = vertex;
    at_ = FourPoints::of(vertex.at);
    direction = vertex.at;
    lead_ = 0;
    level = dot(direction, direction);
  }

  /// Call `weigh` before `direction` is used.
  HWY_INLINE void start(const Vertex& a, const Vertex& b, const Vertex& c) {
    vertices_[0] = a;
    vertices_[1] = b;
    vertices_[2] = c;
    at_ = FourPoints::of(a.at, b.at, c.at, c.at);
  }

  const Vertex& operator[](int i) const { return vertices_[i]; }

  /// One of the vertices that make the nearest point.
  const Vertex& lead() const { return vertices_[lead_]; }

  /// Takes in a vertex that is lower than `level` along `direction`. Returns false, and changes
  /// nothing, if the four seem to hold the origin.
  HWY_INLINE bool step(const Vertex& added) {
    const FourPoints tip = FourPoints::of(added.at), edge = at_ - tip, beside = following(edge);
    const Four square = dot(edge, edge), along = -dot(edge, tip), both = dot(edge, beside);
    // The weights of each edge and of the next, for the foot on the face between them.
    const Four own = along * following(square) - following(along) * both;
    const Four other = following(along) * square - along * both;
    const FourPoints normal = cross(edge, beside);
    const Four side = dot(normal, tip), volume = dot(normal, preceding(edge));
    const Four flat = square * following(square) * preceding(square) * 0x1p-96;
    const FourMask on_face =
        (own > 0) & (other > 0) & ((side * volume >= 0) | (volume * volume <= flat));
    const FourMask on_edge = (along > 0) & (other <= 0) & preceding(own <= 0);
    const unsigned found = bits_of(on_face | on_edge) & 7;
    const unsigned beyond_tip = bits_of(along > 0) & 7;
    if (std::min(beyond_tip, static_cast<unsigned>(found == 0)) != 0) return false;
    const FourPoints ways = either(on_face, normal * (side > 0 ? four_of(1) : four_of(-1)),
                                   either(on_edge, cross(edge, cross(tip, edge)), tip));
    // With the tip alone nearest, no lane is set and each holds the tip.
    const int lane = std::countr_zero(found | 4);
    direction = ways[lane];
    level = dot(direction, added.at);
    lead_ = previous(lane);
    vertices_[lead_] = added;
    at_ = either(FourMask{0, 1, 2, 3} == lead_, tip, at_);
    return true;
  }

  /// Finds the nearest point of the three vertices, whichever of them it needs.
  HWY_INLINE void weigh() {
    const FourPoints edge = following(at_) - at_, moment = cross(at_, edge);
    const FourPoints normal = cross(edge, following(edge));
    const Four area = dot(normal, moment);  // The weight of the vertex opposite each edge.
    if ((bits_of(area > 0) & 7) == 7) {
      weights_ = {area[1], area[2], area[0]};
      direction = normal[0] * std::copysign(1.0, dot(normal[0], vertices_[0].at));
      lead_ = 0;
      needed_ = {0, 1, 2};
    } else {
      const Four square = dot(edge, edge), along = -dot(edge, at_);
      const FourMask on_edge = (area <= 0) & (along > 0) & (along < square);
      const FourMask at_start = (along <= 0) & preceding(along >= square);
      lead_ = std::countr_zero(bits_of(on_edge | at_start) | 4);
      direction = either(on_edge, cross(edge, moment), at_)[lead_];
      const bool alone = on_edge[lead_] == 0;
      weights_ = {(on_edge ? square - along : four_of(1))[lead_],
                  (on_edge ? along : four_of(0))[lead_], 0};
      needed_ = {lead_, alone ? lead_ : next(lead_), lead_};
    }
    level = dot(direction, lead().at);
  }

  /// After `weigh`: the pieces that the nearest point needs, some perhaps twice.
  HWY_INLINE std::array<Pieces, 3> needed() const {
    return {vertices_[needed_[0]].pieces, vertices_[needed_[1]].pieces,
            vertices_[needed_[2]].pieces};
  }

  /// After `weigh`: the nearest point. It joins real points, so it bounds the distance.
  HWY_INLINE Vertex nearest() const {
    const double inverse = 1 / (weights_[0] + weights_[1] + weights_[2] + 1e-300);
    const Vertex &a = vertices_[needed_[0]], &b = vertices_[needed_[1]], &c = vertices_[needed_[2]];
    const double s = weights_[1] * inverse, t = weights_[2] * inverse;
    return {a.at + (b.at - a.at) * s + (c.at - a.at) * t,
            a.on_a + (b.on_a - a.on_a) * s + (c.on_a - a.on_a) * t, a.pieces};
  }

  /// Whether these three and `tip` surely hold the origin. With `common`, also whether that could
  /// be set to the point that the cores then share.
  HWY_INLINE bool holds_origin(const Vertex& tip, Vec3* common = nullptr) const {
    const FourPoints apex = FourPoints::of(tip.at), edge = at_ - apex;
    const FourPoints normal = cross(following(edge), preceding(edge));
    const double volume = dot(normal, edge)[0], size = std::abs(volume);
    const Four share = dot(normal, apex) * -std::copysign(1.0, volume);
    const double rest = size - share[0] - share[1] - share[2];
    if (std::min({share[0], share[1], share[2], rest}) <= volume_error) return false;
    if (common == nullptr) return true;
    Vec3 residue = tip.at;
    *common = tip.on_a;
    for (int i = 0; i < 3; ++i) {
      residue = residue + edge[i] * (share[i] / size);
      *common = *common + (vertices_[i].on_a - tip.on_a) * (share[i] / size);
    }
    return max_norm(residue) <= most_residue;
  }

  Vec3 direction;  ///< From the origin to the nearest point, at any length.
  double level;    ///< The height of that point along `direction`.

 private:
  FourPoints at_;
  std::array<Vertex, 3> vertices_;
  std::array<double, 3> weights_;
  std::array<int, 3> needed_;
  int lead_;
};

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
