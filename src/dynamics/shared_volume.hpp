#pragma once

#include <vector>

#include "abut/shape.hpp"

namespace abut::detail {

/// A region that two shapes share, in the world.
struct SharedVolume {
  double volume = 0;
  Vec3 centroid{};
  Vec3 normal{};    ///< Of unit length, from a to b.
  double area = 0;  ///< About how fast the volume grows as they close along the normal.
};

/// Adds one for each pair of leaves that overlap, or for each separate place where they do. The
/// volume grows from 0 with the depth, however thin the overlap. The normal is that of the least
/// move that parts them there, and the area is above 0.
///
/// - Boxes and hulls are exact with each other and with halfspaces. So are spheres and ellipsoids,
///   to 1e-6 where an ellipsoid meets one of them.
/// - Otherwise a round shape is replaced by tangent planes that close in on the contact as it
/// thins.
///   That adds up to about 8% while the depth is under half its least radius of curvature.
/// - A mesh, open or closed, is taken as filled behind the triangles that the other shape has
///   passed, in columns along the normal. That is exact until one of those overhangs another, as
///   they may at a sharp edge. Two meshes have one place, and only a short move for a normal. If
///   no triangle's normal parts them, as in a corner, they need the slow search of `contact`.
/// - A torus, csg or implicit solid is right to a few percent against another, a convex shape or a
///   halfspace. Its volume is divided among the points of contact, each with its own normal. It
///   shares nothing with a mesh, and a NURBS surface shares nothing with anything.
/// - Two halfspaces share nothing here, and nor does a convex shape that has no volume.
void find_shared_volumes(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                         std::vector<SharedVolume>& found);

}  // namespace abut::detail
