#include "math/pair_frame.hpp"

#include "math/dyadic.hpp"

namespace abut::detail {

PairFrame::PairFrame(const Pose& pose_a, Vec3 anchor_a, const Pose& pose_b, Vec3 anchor_b)
    : side{Placement{pose_a, rotation_of(pose_a), anchor_a, {}},
           Placement{pose_b, rotation_of(pose_b), anchor_b, pose_b.xyz() - pose_a.xyz()}},
      origin(pose_a.xyz()),
      same_pose(pose_a == pose_b),
      axis_aligned(is_axis_aligned(pose_a) && is_axis_aligned(pose_b)) {
  if (anchor_a == Vec3{} && anchor_b == Vec3{}) return;
  // The two anchors may be far out and close together, so their difference is taken exactly.
  const ExactVec start = exact(pose_a, anchor_a);
  const ExactVec step = exact(pose_b, anchor_b) - start;
  side[1].shift = {step.x.to_double(), step.y.to_double(), step.z.to_double()};
  origin = {start.x.to_double(), start.y.to_double(), start.z.to_double()};
}

}  // namespace abut::detail
