#pragma once

#include <vector>

#include "convex/separation.hpp"

namespace abut::detail {

/// A place where two shapes face each other along their normal, in a's frame.
struct ManifoldPoint {
  Vec3 point_a, point_b, normal;
  double separation;
  std::uint64_t id;  ///< Names the features that make it.
};

/// Up to four points that span where the shapes are at most `limit` apart, the deepest first. It
/// may be shallower than `separation` says by `tolerance`, or a millionth of the smaller's size.
struct Manifold {
  std::array<ManifoldPoint, 4> points;
  int count = 0;
};

Manifold clip_faces(const Difference& difference, const Separation& separation, double limit,
                    double tolerance);

/// The same for a halfspace as a, in the core's frame. `separation.point_a` is on its plane.
Manifold clip_to_plane(const Core& core, const Separation& separation, double limit,
                       double tolerance);

}  // namespace abut::detail
