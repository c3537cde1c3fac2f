#include "curved/lone_cells.hpp"

#include "convex/patch.hpp"
#include "convex/separation.hpp"
#include "math/orientation.hpp"

namespace abut::detail {
namespace {

Separation from_core_to(Core core, Vec3 point, const SeparationGoal& goal) {
  core.radius = 0;
  const Core dot;
  const Placing placing(Mat3{}, point);
  return separate({core, dot, placing}, goal, nullptr);
}

const FacePatch& patch_toward(const Core& core, Vec3 direction) {
  thread_local FacePatch patch;
  find_patch(core, direction, no_hint, patch);
  return patch;
}

}  // namespace

std::optional<Site> ConvexCells::settle(const Cell& cell, Vec3 near) const {
  return cell.excess == 0 ? std::optional(Site{&cell, near, near}) : std::nullopt;
}

Vec3 ConvexCells::toward(const Site& site, Vec3 target) const {
  const Core& core = site.cell->core;
  const Vec3 boxed = highest(-core.half, lowest(target, core.half));
  if (core.kind <= Core::Kind::box) return boxed;
  if (core.kind != Core::Kind::cylinder) return from_core_to(core, target, {}).point_a;
  const double share = core.half.x / std::max(length({target.x, target.y, 0}), core.half.x);
  return {target.x * share, target.y * share, boxed.z};
}

std::optional<Facing> ConvexCells::face(const Cell& cell, Vec3 near, Vec3 normal) const {
  const FacePatch& patch = patch_toward(cell.core, normal);
  const bool is_flat = patch.corners.size() > 2 && std::abs(dot(patch.normal, normal)) > 1 - 1e-12;
  return Facing{{&cell, near, near}, normal, is_flat};
}

std::optional<Chart> ConvexCells::chart(const Site& site) const {
  const Core& core = site.cell->core;
  const Vec3 spare = Vec3{1, 1, 1} * max_norm(core.half) - core.half;
  const FacePatch& patch = patch_toward(core, Mat3().row[longest_axis(spare)]);
  const std::size_t count = patch.corners.size();
  if (count < 3 || patch.normal == Vec3{}) return std::nullopt;
  Interval inward{infinity, -infinity};
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 from = patch.corners[i].at, edge = patch.corners[(i + 1) % count].at - from;
    if (edge == Vec3{} ||
        std::abs(dot(patch.normal, site.point - from)) > 32 * roundoff * core.reach)
      return std::nullopt;
    const double inside = dot(cross(patch.normal, unit(edge)), site.point - from);
    inward = {std::min(inward.lo, inside), std::max(inward.hi, inside)};
  }
  const Vec3 u = perpendicular(patch.normal);
  return Chart{{site.point, u, cross(patch.normal, u)}, std::max(inward.lo, -inward.hi), 0};
}

LoneCells::LoneCells(const Core& core) : only_{core} {
  root_ = &only_;
  radius_ = core.radius;
}

LoneCells::LoneCells(Vec3 normal, double offset, Vec3 centre, double radius) {
  const double height = dot(normal, centre) - offset;
  const double wide = 4 * (radius + std::max(-height, 0.0)) + least_size;
  const Vec3 foot = centre - normal * height, u = perpendicular(normal), v = cross(normal, u);
  const std::span<Vec3> corners = reserve<Vec3>(8);
  for (unsigned i = 0; i < 8; ++i) {
    corners[i] = foot + u * ((i & 1) != 0 ? wide : -wide) + v * ((i & 2) != 0 ? wide : -wide) -
                 normal * ((i & 4) != 0 ? wide : 0);
  }
  only_ = {.core = Core::of_cloud(corners), .facing = normal};
  root_ = &only_;
  error_ = 16 * roundoff * (only_.core.reach + length(centre));
}

double LoneCells::room_at(Vec3 point, double tolerance) const {
  return std::max(-from_core_to(only_.core, point, {tolerance, true, 0}).upper - error_, 0.0);
}

}  // namespace abut::detail
