#include "shape/halfspace.hpp"

#include "abut/error.hpp"
#include "math/orientation.hpp"
#include "math/require.hpp"
#include "shape/convex.hpp"

namespace abut::detail {

// It has an end along an axis only if it is exactly square to it.
Aabb Halfspace::bounds(const Pose& pose) const {
  Aabb box = all_space;
  if (!is_axis_aligned(pose) || sum_norm(normal_) != max_norm(normal_)) return box;
  const Vec3 n = rotation_of(pose) * normal_;
  const double outward = n.x + n.y + n.z;
  const Vec3 end = outward_sum(n * offset_, pose.xyz(), outward);
  Vec3& side = outward > 0 ? box.hi : box.lo;
  side = {n.x != 0 ? end.x : side.x, n.y != 0 ? end.y : side.y, n.z != 0 ? end.z : side.z};
  return box;
}

Moments Halfspace::moments() const { throw Error("a halfspace has no finite mass"); }

MeshData Halfspace::tessellate(const TessellateOptions& options) const {
  const Vec3 middle = (options.region.lo + options.region.hi) / 2;
  const double reach = length(options.region.hi - options.region.lo);
  const double height = dot(normal_, middle) - offset_, depth = reach + std::max(0.0, -height);
  const Vec3 u = perpendicular(normal_), v = cross(normal_, u);
  const Vec3 foot = u * dot(u, middle) + v * dot(v, middle) + normal_ * offset_;
  MeshData data = box_surface({reach, reach, 1});
  for (Vec3& p : data.vertices) p = foot + u * p.x + v * p.y - normal_ * (p.z > 0 ? 0 : depth);
  return data;
}

}  // namespace abut::detail

abut::Shape abut::halfspace(Vec3 normal, double offset) {
  detail::require_point(normal, "normal");
  if (normal == Vec3{}) throw Error("normal must not be zero");
  const Vec3 direction = detail::unit(normal);
  const double distance = offset / dot(direction, normal);
  if (!detail::in_range(distance)) detail::reject_number(distance, "offset");
  return detail::Access::shape(std::make_shared<detail::Halfspace>(direction, distance));
}
