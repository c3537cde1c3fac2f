#include "convex/manifold.hpp"

#include <numbers>

#include "math/orientation.hpp"

namespace abut::detail {
namespace {

// A corner of a clipped polygon, named by the two edges that meet there.
struct PatchCorner {
  Vec3 at;
  std::uint32_t edge_in, edge_out;
};

// The flat part of a core that looks most along some direction: a polygon, a segment or nothing.
struct Patch {
  void add(Vec3 point) {
    const auto index = static_cast<std::uint32_t>(corners.size());
    corners.push_back({point, index, index + 1});
  }

  std::vector<PatchCorner> corners;
  Vec3 normal;
  std::uint32_t id = 0;
};

void add_disc(Patch& patch, double radius, double z, double outward) {
  constexpr int sides = 16;
  static const std::array<Vec3, sides> circle = [] {
    std::array<Vec3, sides> points;
    for (int i = 0; i < sides; ++i)
      points[i] = Pose::from_rpy({}, {0, 0, 2 * std::numbers::pi * i / sides}).apply({1, 0, 0});
    return points;
  }();
  for (const Vec3& point : circle) patch.add(point * radius + Vec3{0, 0, z});
  patch.normal = {0, 0, outward};
  patch.id = outward > 0 ? 1 : 2;
}

void add_box_face(Patch& patch, const Core& box, Vec3 d) {
  const int axis = longest_axis(d);
  const std::uint32_t base = component(d, axis) > 0 ? 1U << axis : 0;
  const std::uint32_t u = 1U << next(axis), v = 1U << previous(axis);
  for (const std::uint32_t corner : {base, base | u, base | u | v, base | v})
    patch.add(box.support(corner, d));
  patch.normal = Mat3().row[axis] * (base != 0 ? 1 : -1);
  patch.id = 2 * axis + (base != 0 ? 1 : 0);
}

void add_hull_face(Patch& patch, const Hull& hull, Vec3 d) {
  if (hull.faces().empty()) {
    for (const Vec3& end : hull.vertices()) patch.add(end);
    return;
  }
  patch.id = hull.face_toward(d, hull.furthest(d, no_hint));
  patch.normal = hull.faces()[patch.id].normal;
  for (const std::uint32_t corner : hull.faces()[patch.id].corners)
    patch.add(hull.vertices()[corner]);
}

void find_patch(const Core& core, Vec3 d, Patch& patch) {
  using Kind = Core::Kind;
  patch.corners.clear();
  patch.id = 0;
  const double sideways = std::sqrt(d.x * d.x + d.y * d.y);
  // How squarely d meets the slanting side.
  const double side = core.kind == Kind::cone
                          ? (2 * core.half.z * sideways + core.half.x * d.z) /
                                (std::hypot(2 * core.half.z, core.half.x) + least_size)
                          : sideways;
  if (core.kind == Kind::box) {
    add_box_face(patch, core, d);
  } else if (core.kind == Kind::triangle) {
    for (const Vec3& corner : *core.corners) patch.add(corner);
    patch.normal = exact_normal((*core.corners)[0], (*core.corners)[1], (*core.corners)[2]);
  } else if (core.kind == Kind::hull) {
    add_hull_face(patch, *core.hull, d);
  } else if ((core.kind == Kind::cylinder || core.kind == Kind::cone) && -d.z > side) {
    add_disc(patch, core.half.x, -core.half.z, -1);
  } else if (core.kind == Kind::cylinder && d.z > side) {
    add_disc(patch, core.half.x, core.half.z, 1);
  } else if (core.kind != Kind::point && core.kind != Kind::ellipsoid) {
    patch.add(core.support(0, d));
    patch.add(core.support(1, d));
  }
}

// Sutherland and Hodgman's step: keeps what is behind the plane. A segment stays a segment.
void clip_corners(std::vector<PatchCorner>& corners, Vec3 origin, Vec3 outward, double slack,
                  std::uint32_t edge) {
  thread_local std::vector<PatchCorner> kept;
  kept.clear();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const PatchCorner &from = corners[i], &to = corners[i + 1 == corners.size() ? 0 : i + 1];
    const double start = dot(outward, from.at - origin), end = dot(outward, to.at - origin);
    if (start <= slack) kept.push_back(from);
    if ((start <= slack) == (end <= slack) || (corners.size() == 2 && i == 1)) continue;
    const Vec3 crossing = from.at + (to.at - from.at) * std::clamp(start / (start - end), 0.0, 1.0);
    kept.push_back(start <= slack ? PatchCorner{crossing, from.edge_out, edge}
                                  : PatchCorner{crossing, edge, from.edge_out});
  }
  corners.swap(kept);
}

// Keeps what lies over the reference along `n`: between a segment's ends, or inside a polygon.
void clip_to_patch(std::vector<PatchCorner>& corners, const Patch& reference, Vec3 n,
                   double slack) {
  constexpr std::uint32_t reference_edge = 1U << 31;
  const std::size_t count = reference.corners.size();
  const auto corner = [&](std::size_t i) { return reference.corners[i % count].at; };
  double area = 0;
  Vec3 longest;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 edge = corner(i + 1) - corner(i);
    area += dot(cross(corner(i) - corner(0), edge), n);
    longest = dot(edge, edge) > dot(longest, longest) ? edge : longest;
  }
  for (std::uint32_t i = 0; count > 2 && i < count; ++i) {
    const Vec3 side = cross(corner(i + 1) - corner(i), area < 0 ? -n : n);
    if (side != Vec3{}) clip_corners(corners, corner(i), unit(side), slack, reference_edge | i);
  }
  // These are a segment's ends. They also stop the slack from drawing out a sliver's tips.
  const Vec3 flat = longest - n * dot(n, longest),
             along = unit(count == 2 || flat == Vec3{} ? longest : flat);
  const auto [first, last] = std::ranges::minmax(
      reference.corners, {}, [along](const PatchCorner& c) { return dot(along, c.at); });
  clip_corners(corners, first.at, -along, slack, ~0U);
  clip_corners(corners, last.at, along, slack, ~1U);
}

std::uint64_t mixed_id(std::initializer_list<std::uint32_t> parts) {
  std::uint64_t id = 1;
  for (const std::uint32_t part : parts) id = (id ^ id >> 29 ^ part) * 0x9e3779b97f4a7c15;
  return id;
}

// The deepest point, the furthest from it, and the furthest on each side of those two. A later
// candidate must win by the tolerance, so that the choice doesn't flicker between equals.
Manifold choose_four(std::vector<ManifoldPoint>& found, const Separation& separation,
                     double tolerance) {
  Manifold manifold;
  const auto take = [&](double least, auto score) {
    const ManifoldPoint* best = nullptr;
    for (const ManifoldPoint& point : found) {
      if (score(point) <= least + tolerance) continue;
      least = score(point);
      best = &point;
    }
    if (best != nullptr) manifold.points[manifold.count++] = *best;
    return best != nullptr;
  };
  if (!take(-separation.distance - 2 * tolerance,
            [](const ManifoldPoint& p) { return -p.separation; })) {
    manifold.points[manifold.count++] = {separation.point_a, separation.point_b,
                                         separation.distance, 0};
  }
  const Vec3 first = manifold.points[0].point_a;
  if (!take(0, [&](const ManifoldPoint& p) { return length(p.point_a - first); })) return manifold;
  const Vec3 side = cross(unit(manifold.points[1].point_a - first), separation.normal);
  for (const double sign : {1.0, -1.0}) {
    take(0, [&](const ManifoldPoint& p) { return sign * dot(side, p.point_a - first); });
  }
  return manifold;
}

}  // namespace

Manifold clip_faces(const Difference& difference, const Separation& separation, double limit,
                    double tolerance) {
  thread_local std::array<Patch, 2> patch;
  thread_local std::vector<ManifoldPoint> found;
  found.clear();
  const Vec3 n = separation.normal;
  find_patch(difference.a(), n, patch[0]);
  if (patch[0].corners.size() >= 2) find_patch(difference.b(), difference.toward_a(n), patch[1]);
  if (patch[0].corners.size() < 2 || patch[1].corners.size() < 2)
    return choose_four(found, separation, tolerance);
  for (PatchCorner& corner : patch[1].corners) corner.at = difference.b_in_a().apply(corner.at);
  patch[1].normal = difference.b_in_a().rotation * patch[1].normal;

  // The face that is squarer to the normal is the reference. Two segments need none.
  const auto squareness = [n](const Patch& p) {
    return p.corners.size() > 2 ? std::abs(dot(p.normal, n)) : 0;
  };
  constexpr double preference = 1e-3, least_squareness = 0.2;
  const std::uint32_t side = squareness(patch[1]) > squareness(patch[0]) + preference ? 1 : 0;
  const Patch& reference = patch[side];
  const Vec3 origin = reference.corners[0].at, edge = reference.corners[1].at - origin;
  const bool is_segment = reference.corners.size() == 2;
  if (is_segment ? edge == Vec3{} : squareness(reference) < least_squareness)
    return choose_four(found, separation, tolerance);

  std::vector<PatchCorner>& incident = patch[1 - side].corners;
  clip_to_patch(incident, reference, n, tolerance);
  for (const auto& [point, edge_in, edge_out] : incident) {
    const Vec3 foot =
        is_segment ? origin + unit(edge) * dot(unit(edge), point - origin)
                   : point - n * (dot(reference.normal, point - origin) / dot(reference.normal, n));
    constexpr double parallel = 1e-3;  // Segments further out of line than this touch at one point.
    if (is_segment && length(cross(point - foot, n)) > parallel * length(edge)) continue;
    const Vec3 on_a = (side == 0 ? foot : point) + n * difference.a().radius;
    const Vec3 on_b = (side == 0 ? point : foot) - n * difference.b().radius;
    const double gap = dot(on_b - on_a, n);
    if (gap <= limit)
      found.push_back(
          {on_a, on_b, gap, mixed_id({side, patch[0].id, patch[1].id, edge_in, edge_out})});
  }
  return choose_four(found, separation, tolerance);
}

Manifold clip_to_plane(const Core& core, const Separation& separation, double limit,
                       double tolerance) {
  thread_local Patch patch;
  thread_local std::vector<ManifoldPoint> found;
  found.clear();
  const Vec3 n = separation.normal;
  find_patch(core, -n, patch);
  for (const PatchCorner& corner : patch.corners) {
    const Vec3 on_b = corner.at - n * core.radius;
    const double gap = dot(n, on_b - separation.point_a);
    if (gap <= limit)
      found.push_back({on_b - n * gap, on_b, gap, mixed_id({patch.id, corner.edge_in})});
  }
  return choose_four(found, separation, tolerance);
}

}  // namespace abut::detail
