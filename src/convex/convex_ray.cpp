#include "convex/convex_ray.hpp"

#include "convex/triangle_ray.hpp"
#include "math/orientation.hpp"
#include "math/require.hpp"

namespace abut::detail {
namespace {

Vec3 divided(Vec3 v, Vec3 by) { return {v.x / by.x, v.y / by.y, v.z / by.z}; }
Vec3 flattened(Vec3 v) { return {v.x, v.y, 0}; }

// The distances between which |origin + t · way| <= radius. Measuring from the nearest approach
// avoids the cancellation in the usual discriminant.
std::optional<std::array<double, 2>> inside_round(Vec3 origin, Vec3 way, double radius) {
  const double speed = dot(way, way), middle = speed > 1e-300 ? -dot(origin, way) / speed : 0;
  const double miss = length(origin + way * middle);
  if (miss > radius) return std::nullopt;
  const double half =
      speed > 1e-300 ? std::sqrt((radius - miss) * (radius + miss) / speed) : infinity;
  return std::array{middle - half, middle + half};
}

Vec3 unit_or(Vec3 v, Vec3 otherwise) { return in_range(v) && v != Vec3{} ? unit(v) : otherwise; }

std::optional<Entry> cast_at_ball(Vec3 origin, Vec3 direction, double radius) {
  const auto range = inside_round(origin, direction, radius);
  if (!range) return std::nullopt;
  RayClip clip(origin, direction);
  clip.to_range((*range)[0], (*range)[1], unit_or(origin + direction * (*range)[0], -direction));
  return clip.entry();
}

// A flat ellipsoid is given a thickness below rounding error.
std::optional<Entry> cast_at_ellipsoid(Vec3 origin, Vec3 direction, Vec3 radii) {
  const double largest = max_norm(radii);
  const Vec3 shape = highest(radii / largest, Vec3{1, 1, 1} * (4 * roundoff));
  const Vec3 start = divided(origin, shape) / largest, way = divided(direction, shape);
  // Through a very thin one the nearest approach is at the middle plane, which rounding would blur.
  const double lead = -dot(start, way) / dot(way, way);
  const Vec3 near = cross(way, cross(start, way)) / dot(way, way);
  const auto range = inside_round(near, way, 1);
  if (!range) return std::nullopt;
  RayClip clip(origin, direction);
  clip.to_range((lead + (*range)[0]) * largest, (lead + (*range)[1]) * largest,
                unit_or(divided(near + way * (*range)[0], shape), -direction));
  return clip.entry();
}

RayClip between_caps(Vec3 origin, Vec3 direction, double half_length) {
  RayClip clip(origin, direction);
  clip.to_plane({0, 0, 1}, half_length);
  clip.to_plane({0, 0, -1}, half_length);
  return clip;
}

std::optional<Entry> cast_at_cylinder(Vec3 origin, Vec3 direction, double radius,
                                      double half_length) {
  const auto range = inside_round(flattened(origin), flattened(direction), radius);
  if (!range) return std::nullopt;
  RayClip clip = between_caps(origin, direction, half_length);
  clip.to_range((*range)[0], (*range)[1],
                unit_or(flattened(origin + direction * (*range)[0]), -direction));
  return clip.entry();
}

// A cone is the meet of its tangent planes, and its distance from them is convex along the ray. So
// clipping to the tangent plane at the entry so far is Newton's method, and never goes too far.
std::optional<Entry> cast_at_cone(Vec3 origin, Vec3 direction, double radius, double half_length) {
  constexpr int most_planes = 80;  // A grazing ray halves its error each time.
  const Vec3 slant = unit_or({2 * half_length, 0, radius}, {1, 0, 0});
  const double rounding = 8 * roundoff * (sum_norm(origin) + radius + half_length);
  RayClip clip = between_caps(origin, direction, half_length);
  for (int plane = 0; plane < most_planes && clip.entry(); ++plane) {
    const Vec3 point = origin + direction * clip.entry()->distance;
    const Vec3 normal = unit_or(flattened(point), {1, 0, 0}) * slant.x + Vec3{0, 0, slant.z};
    if (dot(normal, point) - slant.z * half_length <= rounding) break;
    clip.to_plane(normal, slant.z * half_length);
  }
  return clip.entry();
}

void keep_first(std::optional<Entry>& first, const std::optional<Entry>& other) {
  if (other && (!first || other->distance < first->distance)) first = other;
}

std::optional<Entry> cast_at_hull(const Hull& hull, Vec3 origin, Vec3 direction) {
  const auto& [at, triangles] = hull.surface();
  if (!hull.is_thin()) {
    RayClip clip(origin, direction);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      const Vec3 normal = hull.triangle_normals()[i];
      clip.to_plane(normal, dot(normal, at[triangles[i][0]]) + 4 * roundoff * hull.reach());
    }
    return clip.entry();
  }
  const TriangleRay ray({}, origin, direction);
  std::optional<Entry> first;
  bool inside = true;
  for (const auto [a, b, c] : triangles) {
    inside = inside && orientation(at[a], at[b], at[c], origin) < 0;
    if (const double hit = ray.distance_to({at[a], at[b], at[c]}); hit < infinity) {
      keep_first(first, Entry{hit, ray.facing_normal({at[a], at[b], at[c]})});
    }
  }
  return inside ? Entry{0, -direction} : first;
}

}  // namespace

void RayClip::to_plane(Vec3 normal, double offset) {
  const double height = dot(normal, origin_) - offset, slope = dot(normal, direction_);
  if (slope < 0) {
    to_range(height / -slope, infinity, normal);
  } else {
    to_range(0, slope > 0 ? -height / slope : (height > 0 ? -infinity : infinity), normal);
  }
}

void RayClip::to_range(double near, double far, Vec3 normal) {
  if (near > entry_.distance) entry_ = {near, normal};
  exit_ = near > 4 * max_coordinate ? -infinity : std::min(exit_, far);
}

std::optional<Entry> cast_at_core(const Core& core, Vec3 origin, Vec3 direction) {
  using Kind = Core::Kind;
  const Vec3 half = core.half;
  if (core.kind == Kind::hull) return cast_at_hull(*core.hull, origin, direction);
  if (core.kind == Kind::point) return cast_at_ball(origin, direction, core.radius);
  if (core.kind == Kind::ellipsoid) return cast_at_ellipsoid(origin, direction, half);
  if (core.kind == Kind::cylinder) return cast_at_cylinder(origin, direction, half.x, half.z);
  if (core.kind == Kind::cone) return cast_at_cone(origin, direction, half.x, half.z);
  if (core.kind == Kind::segment) {
    std::optional<Entry> first = cast_at_ball(origin - half, direction, core.radius);
    keep_first(first, cast_at_ball(origin + half, direction, core.radius));
    keep_first(first, cast_at_cylinder(origin, direction, core.radius, half.z));
    if (!first || first->distance == 0) return first;
    // At a seam the cylinder's flat end, which is no part of the surface, may have won the tie.
    if (first->normal.x == 0 && first->normal.y == 0) {
      const Vec3 point = origin + direction * first->distance;
      first->normal =
          unit_or(point - Vec3{0, 0, std::clamp(point.z, -half.z, half.z)}, first->normal);
    }
    return first;
  }
  RayClip clip(origin, direction);
  for (int axis = 0; axis < 3; ++axis) {
    clip.to_plane(Mat3().row[axis], component(half, axis));
    clip.to_plane(Vec3{} - Mat3().row[axis], component(half, axis));
  }
  return clip.entry();
}

}  // namespace abut::detail
