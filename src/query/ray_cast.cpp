#include "abut/error.hpp"
#include "abut/query.hpp"
#include "convex/triangle_ray.hpp"
#include "math/require.hpp"
#include "shape/mesh.hpp"

namespace abut {
namespace {

using detail::infinity;

detail::TreeRay in_tree(const detail::TreeExtent& extent, const Pose& pose, Vec3 origin,
                        Vec3 direction, double limit) {
  const detail::Mat3 rotation = detail::rotation_of(pose);
  const Vec3 step = origin - pose.xyz();
  // Taking Rᵀ as R⁻¹ and rounding cost 64 roundoffs at the start, and as many over the run.
  const double size = detail::sum_norm(step) + detail::sum_norm(extent.centre) + extent.reach;
  return {transposed_times(rotation, step) - extent.centre, transposed_times(rotation, direction),
          192 * detail::roundoff * size, limit};
}

}  // namespace

std::optional<RayHit> ray_cast(const Shape& shape, const Pose& pose, const Ray& ray,
                               const RayOptions& options) {
  detail::require_point(ray.origin, "origin");
  detail::require_point(ray.direction, "direction");
  if (ray.direction == Vec3{}) throw Error("direction must not be zero");
  detail::require_length(options.tolerance, "tolerance");
  double limit = options.max_distance.value_or(infinity);
  if (limit != infinity) detail::require_length(limit, "max_distance");
  const detail::Mesh* soup = detail::mesh_of(shape);
  if (soup == nullptr) return std::nullopt;

  Counters uncounted;
  Counters& counters = options.counters != nullptr ? *options.counters : uncounted;
  const Vec3 direction = detail::unit(ray.direction);
  const detail::TriangleRay caster(pose, ray.origin, ray.direction, limit);
  std::optional<std::uint32_t> first;
  detail::Casting keep_first([&](std::uint32_t triangle) {
    ++counters.exact_tests;
    const double hit = caster.distance_to(soup->corners(triangle));
    if (hit < infinity && (hit < limit || (hit == limit && (!first || triangle < *first)))) {
      limit = hit;
      first = triangle;
    }
    return limit;
  });
  soup->visit_along(in_tree(soup->tree().extent, pose, ray.origin, direction, limit), keep_first,
                    counters);

  const bool starts_on_surface = first && limit == 0;
  if (soup->interior() != nullptr && !starts_on_surface &&
      soup->interior()->contains({pose, {}, {}, {}}, ray.origin, counters)) {
    return RayHit{0, true, ray.origin, Vec3{} - direction, {}};
  }
  if (!first) return std::nullopt;
  return RayHit{limit,
                true,
                ray.origin + direction * limit,
                caster.facing_normal(soup->corners(*first)),
                {0, *first}};
}

}  // namespace abut
