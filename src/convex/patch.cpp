#include "convex/patch.hpp"

#include <numbers>
#include <optional>

#include "math/orientation.hpp"

namespace abut::detail {
namespace {

constexpr std::uint32_t disc_sides = 16;

void add_disc(FacePatch& patch, double radius, double z, double outward) {
  static const std::array<Vec3, disc_sides> circle = [] {
    std::array<Vec3, disc_sides> points;
    for (std::uint32_t i = 0; i < disc_sides; ++i)
      points[i] =
          Pose::from_rpy({}, {0, 0, 2 * std::numbers::pi * i / disc_sides}).apply({1, 0, 0});
    return points;
  }();
  for (const Vec3& point : circle) patch.add(point * radius + Vec3{0, 0, z});
  patch.normal = {0, 0, outward};
  patch.id = outward > 0 ? 1 : 2;
  patch.is_disc = true;
}

// A box with a size of zero has faces that are segments or points.
void add_box_face(FacePatch& patch, const Core& box, Vec3 d) {
  const int axis = longest_axis(d);
  const std::uint32_t base = component(d, axis) > 0 ? 1U << axis : 0;
  const std::uint32_t u = component(box.half, next(axis)) > 0 ? 1U << next(axis) : 0;
  const std::uint32_t v = component(box.half, previous(axis)) > 0 ? 1U << previous(axis) : 0;
  patch.add(box.support(base, d));
  if (u != 0 && v != 0) patch.add(box.support(base | u, d));
  if (u != 0 || v != 0) patch.add(box.support(base | u | v, d));
  if (u != 0 && v != 0) patch.add(box.support(base | v, d));
  patch.normal = Mat3().row[axis] * (base != 0 ? 1 : -1);
  patch.id = 2 * axis + (base != 0 ? 1 : 0);
}

// Clipping takes the product of two faces' corners. So a face with very many keeps only those at
// which its outline has turned by about a degree.
void add_hull_face(FacePatch& patch, const Hull& hull, Vec3 d, std::uint32_t top) {
  const std::span<const Vec3> at = hull.vertices();
  if (hull.faces().empty()) {
    patch.corners.reset(at.size());
    for (const Vec3& end : at) patch.add(end);
    return;
  }
  patch.id = hull.face_toward(d, top != no_hint ? top : hull.furthest(d, no_hint));
  const auto& [normal, corners] = hull.faces()[patch.id];
  patch.normal = normal;
  patch.corners.reset(corners.size());
  constexpr std::size_t many_corners = 400;
  constexpr double straight_cosine = 0.9998;
  Vec3 heading;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (corners.size() > many_corners) {
      const Vec3 onward = unit(at[corners[(i + 1) % corners.size()]] - at[corners[i]]);
      if (dot(onward, heading) > straight_cosine) continue;
      heading = onward;
    }
    patch.add(at[corners[i]]);
  }
}

// Tilts a plane about the top corner until it meets a second, and about those two until it meets a
// third. Null if all the corners are in a line, which then ends at `other`.
std::optional<Vec3> resting_normal(std::span<const Vec3> cloud, Vec3 top, Vec3 d, double blur,
                                   Vec3& other) {
  const auto flattest = [&](Vec3 normal, Vec3 along) {
    std::optional<Vec3> best;
    double highest_sine = -infinity;
    for (const Vec3& point : cloud) {
      const Vec3 step = point - top - along * dot(along, point - top);
      const double apart = length(step), sine = (dot(normal, step) - blur) / apart;
      if (apart <= 1024 * blur || sine <= highest_sine) continue;
      highest_sine = sine;
      best = step;
    }
    return best;
  };
  const std::optional<Vec3> edge = flattest(d, {});
  other = top + edge.value_or(Vec3{});
  if (!edge) return std::nullopt;
  const Vec3 along = unit(*edge);
  const std::optional<Vec3> across = flattest(d - along * dot(along, d), along);
  if (!across) return std::nullopt;
  const Vec3 normal = unit(cross(along, *across));
  return dot(normal, d) < 0 ? -normal : normal;
}

// The outline of the corners in that plane is found by wrapping a string around them.
void add_cloud_face(FacePatch& patch, const Core& core, Vec3 d) {
  const double blur = 0x1p-40 * core.reach;
  const Vec3 top = core.support(core.furthest_piece(d, no_hint), d);
  Vec3 other;
  const std::optional<Vec3> normal = resting_normal(core.cloud, top, d, blur, other);
  patch.corners.reset(core.cloud.size() + 1);
  patch.add(top);
  if (!normal) return patch.add(other);
  patch.normal = *normal;
  for (Vec3 at = top; patch.corners.size() < core.cloud.size(); patch.add(at)) {
    Vec3 onward{};
    for (const Vec3& point : core.cloud) {
      const Vec3 step = point - at;
      if (dot(*normal, top - point) > 1024 * blur || max_norm(step) <= 1024 * blur) continue;
      const double turn = dot(*normal, cross(step, onward));
      const bool in_line = std::abs(turn) <= blur * (sum_norm(step) + sum_norm(onward));
      if (in_line ? dot(step, onward) >= dot(onward, onward) : turn > 0) onward = step;
    }
    at = at + onward;
    if (onward == Vec3{} || max_norm(at - top) <= 2048 * blur) break;
  }
}

void add_round_side(FacePatch& patch, const Core& core, Vec3 d) {
  using Kind = Core::Kind;
  const double sideways = std::sqrt(d.x * d.x + d.y * d.y);
  // How squarely d meets the slanting side.
  const double side = core.kind == Kind::cone
                          ? (2 * core.half.z * sideways + core.half.x * d.z) /
                                (std::hypot(2 * core.half.z, core.half.x) + least_size)
                          : sideways;
  if (core.kind != Kind::segment && -d.z > side) {
    add_disc(patch, core.half.x, -core.half.z, -1);
  } else if (core.kind == Kind::cylinder && d.z > side) {
    add_disc(patch, core.half.x, core.half.z, 1);
  } else {
    patch.add(core.support(0, d));
    patch.add(core.support(1, d));
  }
}

}  // namespace

void find_patch(const Core& core, Vec3 d, std::uint32_t top, FacePatch& patch) {
  using Kind = Core::Kind;
  patch.corners.reset(disc_sides);
  patch.id = 0;
  patch.is_disc = false;
  if (core.kind == Kind::box) {
    add_box_face(patch, core, d);
  } else if (core.kind == Kind::triangle) {
    for (const Vec3& corner : *core.corners) patch.add(corner);
    patch.normal = exact_normal((*core.corners)[0], (*core.corners)[1], (*core.corners)[2]);
  } else if (core.kind == Kind::hull) {
    add_hull_face(patch, *core.hull, d, top);
  } else if (core.kind == Kind::cloud) {
    add_cloud_face(patch, core, d);
  } else if (core.kind != Kind::point && core.kind != Kind::ellipsoid) {
    add_round_side(patch, core, d);
  }
}

void widen_disc(FacePatch& disc, const Core& core, const Scratch<PatchCorner>& points,
                Scratch<PatchCorner>& spare) {
  constexpr double inner_rim = 0.98, outer_rim = 1.02;  // The first is under cos(π / 16).
  constexpr double least_sine = 1e-4;                   // Nearer corners would make a blunt edge.
  const double radius = core.half.x;
  const auto sine = [radius](Vec3 from, Vec3 to) { return cross(from / radius, to / radius).z; };
  for (const PatchCorner& point : points) {
    const double square = point.at.x * point.at.x + point.at.y * point.at.y;
    if (square <= inner_rim * inner_rim * radius * radius ||
        square >= outer_rim * outer_rim * radius * radius)
      continue;
    const double scale = radius / std::sqrt(square);
    const Vec3 rim{point.at.x * scale, point.at.y * scale, disc.corners[0].at.z};
    const std::size_t count = disc.corners.size();
    spare.reset(2 * count + 1);
    for (std::size_t i = 0; i < count; ++i) {
      const PatchCorner &from = disc.corners[i], &to = disc.corners[i + 1 == count ? 0 : i + 1];
      spare.add(from);
      spare.add_if(std::min(sine(from.at, rim), sine(rim, to.at)) > least_sine,
                   {rim, point.edge_in + 2 * disc_sides, from.edge_out});
    }
    std::swap(disc.corners, spare);
  }
}

}  // namespace abut::detail
