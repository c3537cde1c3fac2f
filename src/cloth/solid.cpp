#include "cloth/solid.hpp"

namespace abut::detail::drape {

Solid::Solid(const Obstacle& given)
    : obstacle(&given),
      root_friction(std::sqrt(given.friction)),
      pose(given.pose),
      path_(Mover::of({.pose = given.pose, .end_pose = given.end_pose}, "")) {}

bool Solid::comes_near(const Aabb& region, double margin) const {
  const Geometry* const geometry = Access::geometry(obstacle->shape).get();
  return geometry != nullptr && overlap(swept_bounds(*geometry, path_, margin), region);
}

Pose Solid::planned(double share) const {
  if (share == 0 || obstacle->pose == obstacle->end_pose) return obstacle->pose;
  if (share == 1) return obstacle->end_pose;
  return pose_of(path_.origin + path_.velocity * share, path_.at(share).axes);
}

Nudge Solid::between(const Pose& from, const Pose& to) const {
  return {centre_at(to) - centre_at(from), spin_between(from, to)};
}

Pose Solid::nudged(const Nudge& nudge) const {
  const Pose turned = pose_of({}, turn_of(nudge.turn) * rotation_of(pose));
  return Pose::from_matrix(centre() + nudge.shift - centre_at(turned), turned.matrix());
}

}  // namespace abut::detail::drape
