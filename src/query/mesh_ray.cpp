#include "convex/triangle_ray.hpp"
#include "query/mesh_queries.hpp"

namespace abut::detail {
namespace {

TreeRay in_tree(const TreeExtent& extent, const Pose& pose, Vec3 origin, Vec3 direction,
                double limit) {
  const Mat3 rotation = rotation_of(pose);
  const Vec3 step = origin - pose.xyz();
  // Taking Rᵀ as R⁻¹ and rounding cost 64 roundoffs at the start, and as many over the run.
  const double size = sum_norm(step) + sum_norm(extent.centre) + extent.reach;
  return {transposed_times(rotation, step) - extent.centre, transposed_times(rotation, direction),
          192 * roundoff * size, limit};
}

}  // namespace

std::optional<RayHit> cast_at_mesh(const Mesh& mesh, const Pose& pose, const Ray& ray, double limit,
                                   Counters& counters) {
  const Vec3 direction = unit(ray.direction);
  const TriangleRay caster(pose, ray.origin, ray.direction, limit);
  std::optional<std::uint32_t> first;
  Casting keep_first([&](std::uint32_t triangle) {
    ++counters.exact_tests;
    const double hit = caster.distance_to(mesh.corners(triangle));
    if (hit < infinity && (hit < limit || (hit == limit && (!first || triangle < *first)))) {
      limit = hit;
      first = triangle;
    }
    return limit;
  });
  mesh.visit_along(in_tree(mesh.tree().extent, pose, ray.origin, direction, limit), keep_first,
                   counters);

  const bool starts_on_surface = first && limit == 0;
  if (mesh.interior() != nullptr && !starts_on_surface &&
      mesh.interior()->contains({pose, {}, {}, {}}, ray.origin, counters)) {
    return RayHit{0, true, ray.origin, Vec3{} - direction, {}};
  }
  if (!first) return std::nullopt;
  return RayHit{limit,
                true,
                ray.origin + direction * limit,
                caster.facing_normal(mesh.corners(*first)),
                {0, *first}};
}

}  // namespace abut::detail
