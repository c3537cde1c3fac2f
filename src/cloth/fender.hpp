#pragma once

#include "cloth/solid.hpp"
#include "shape/weld.hpp"

namespace abut::detail::drape {

/// The nearest place on a solid, and the way out of it.
struct Nearest {
  Vec3 point, normal;
  double distance;
};

/// A leaf of a solid's shape, as it sets out on a short move. Everything is in the world's frame.
class Fender {
 public:
  /// Adds the leaves that come within `margin` of `region` on the way from `from` to `to`.
  static void gather(const Solid& solid, Index number, const Pose& from, const Pose& to,
                     const Aabb& region, double margin, std::vector<Fender>& fenders);

  /// Whether it is convex or a halfspace, so that one plane parts it from whatever is outside.
  bool is_convex() const { return leaf.core != nullptr || is_flat(); }
  bool is_flat() const { return leaf.as<Halfspace>() != nullptr; }

  /// False proves that it stays further than `margin` from the box. That is at most the margin
  /// that it was gathered with.
  bool may_reach(const Aabb& box, double margin) const;

  /// At the start. For a mesh there is none beyond `limit`.
  std::optional<Nearest> nearest(Vec3 point, double limit) const;

  /// The same for a triangle, which may repeat a corner, and not for a halfspace.
  std::optional<Nearest> nearest(const Corners& corners, double limit) const;

  /// How far a convex leaf reaches along a unit direction, at the start.
  double level(Vec3 direction) const { return level(direction, 0); }

  /// A plane that goes straight from the one level to the other stays in front of a convex leaf.
  std::array<double, 2> levels(Vec3 direction) const;

  Index solid;
  MovingLeaf leaf;
  /// What cloth rests on: the leaf, or for a curved one a mesh that is within `sag` of it.
  MovingLeaf skin;
  double sag = 0;
  Aabb bounds;  ///< Of all that comes within the margin.

 private:
  Fender(Index number, const MovingLeaf& moving, const Aabb& box);

  double level(Vec3 direction, int end) const;
  std::optional<Nearest> nearest_to(const Core& probe, const Pose& pose, double limit) const;
  std::optional<Nearest> nearest_on(const Mesh& mesh, Vec3 own, double limit) const;
  Vec3 to_own(Vec3 point) const { return transposed_times(axes_[0], point - origin_[0]); }
  Nearest to_world(const Nearest& own) const {
    return {axes_[0] * own.point + origin_[0], axes_[0] * own.normal, own.distance};
  }

  std::array<Mat3, 2> axes_;
  std::array<Vec3, 2> origin_;
};

/// The box of a patch's particles at two times.
inline Aabb box_of(std::span<const Index> particles, std::span<const Vec3> first,
                   std::span<const Vec3> last) {
  Aabb box = empty_box;
  for (const Index i : particles) box = including(including(box, first[i]), last[i]);
  return box;
}

}  // namespace abut::detail::drape
