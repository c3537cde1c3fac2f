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
/// volume grows from 0 with the depth, however thin the overlap.
void find_shared_volumes(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                         std::vector<SharedVolume>& found);

}  // namespace abut::detail
