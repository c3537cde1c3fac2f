#include "convex/manifold.hpp"

#include "convex/clipper.hpp"
#include "convex/rods.hpp"

namespace abut::detail {
namespace {

struct ClipSpace {
  std::array<FacePatch, 2> patch;
  Scratch<PatchCorner> spare;
  Scratch<ManifoldPoint> found;
};

ClipSpace& clip_space() {
  thread_local ClipSpace space;
  return space;
}

// Differences that are small beside the smaller shape don't change which points are chosen.
struct Leeway {
  Leeway(double asked, double size)
      : tolerance(asked),
        depth(std::max(asked, 0.5e-6 * size)),
        across(std::max(asked, 0.5e-3 * size)) {}

  double tolerance, depth, across;
};

std::uint64_t mixed_id(std::initializer_list<std::uint32_t> parts) {
  std::uint64_t id = 1;
  for (const std::uint32_t part : parts) id = (id ^ id >> 29 ^ part) * 0x9e3779b97f4a7c15;
  return id;
}

// The deepest point, the furthest from it, and the furthest on each side of those two, or else at
// the other end of their line. A later candidate must win by the leeway.
Manifold choose_four(const Scratch<ManifoldPoint>& found, const Separation& separation,
                     const Leeway& leeway) {
  Manifold manifold;
  const auto take = [&](double least, double lead, auto score) {
    std::size_t best = found.size();
    for (std::size_t i = 0; i < found.size(); ++i) {
      const double value = score(found[i]);
      const bool wins = value > least;
      best ^= (best ^ i) & -static_cast<std::size_t>(wins);
      least = std::array{least, value + lead}[wins ? 1 : 0];
    }
    if (best < found.size()) manifold.points[manifold.count++] = found[best];
    return best < found.size();
  };
  if (!take(-separation.distance - leeway.depth, leeway.depth,
            [](const ManifoldPoint& p) { return -p.separation; })) {
    manifold.points[manifold.count++] = {separation.point_a, separation.point_b, separation.normal,
                                         separation.distance, 0};
  } else if (found.size() == 1) {
    return manifold;
  }
  const Vec3 first = manifold.points[0].point_a;
  const auto take_furthest = [&](auto measure) {
    return take(leeway.tolerance, leeway.across,
                [&](const ManifoldPoint& p) { return measure(p.point_a - first); });
  };
  if (!take_furthest([](Vec3 step) { return length(step); })) return manifold;
  Vec3 line = manifold.points[1].point_a - first;
  line = line * (1 / (length(line) + least_size));
  const Vec3 side = cross(line, separation.normal);
  for (const Vec3 way : {side, -side}) take_furthest([way](Vec3 step) { return dot(way, step); });
  if (manifold.count == 2) take_furthest([line](Vec3 step) { return -dot(line, step); });
  for (int i = 1; i < manifold.count; ++i) {
    if (manifold.points[i].separation < manifold.points[0].separation - leeway.tolerance)
      std::swap(manifold.points[0], manifold.points[i]);
  }
  return manifold;
}

bool are_skew(const FacePatch& a, const FacePatch& b, Vec3 n) {
  if (a.corners.size() != 2 || b.corners.size() != 2) return false;
  const Vec3 first = a.corners[1].at - a.corners[0].at, second = b.corners[1].at - b.corners[0].at;
  return cross_at_a_point(first, second, n, length(first) * length(second));
}

// Sets both patches, in a's frame. False if either has fewer than two corners that rounding can
// tell apart.
bool find_patches(const Difference& difference, const Separation& separation, ClipSpace& space) {
  auto& [of_a, of_b] = space.patch;
  const auto& [rotation, offset] = difference.b_in_a();
  const double blur = 64 * difference.error() / difference.scale();
  const auto is_speck = [blur](const FacePatch& p) {
    return p.corners.size() < 2 ||
           max_norm(p.corners[p.corners.size() / 2].at - p.corners[0].at) <= blur;
  };
  find_patch(difference.a(), separation.normal, separation.top.a, of_a);
  if (is_speck(of_a)) return false;
  find_patch(difference.b(), difference.toward_a(separation.normal), separation.top.b, of_b);
  if (is_speck(of_b)) return false;
  if (of_b.is_disc && (!of_a.is_disc || difference.a().half.x < difference.b().half.x / 2)) {
    thread_local Scratch<PatchCorner> in_b;
    in_b.reset(of_a.corners.size());
    for (const auto& [at, edge_in, edge_out] : of_a.corners)
      in_b.add({transposed_times(rotation, at - offset), edge_in, edge_out});
    widen_disc(of_b, difference.b(), in_b, space.spare);
  }
  for (PatchCorner& corner : of_b.corners) corner.at = rotation * corner.at + offset;
  of_b.normal = rotation * of_b.normal;
  if (of_a.is_disc && (!of_b.is_disc || difference.b().half.x < difference.a().half.x / 2))
    widen_disc(of_a, difference.a(), of_b.corners, space.spare);
  return true;
}

// How far a point lies outside a cylinder or a capsule. For other cores it is infinite.
double outside_round(const Core& core, Vec3 point) {
  const double radial = length({point.x, point.y, 0}), beyond = std::abs(point.z) - core.half.z;
  if (core.kind == Core::Kind::cylinder) return std::max(radial - core.half.x, beyond);
  if (core.kind != Core::Kind::segment) return infinity;
  return length({radial, std::max(beyond, 0.0), 0}) - core.radius;
}

// Two segments that face each other may be a little out of line. Two capsules then get the normal
// that joins their axes. Otherwise a point on a round side moves over, if it stays on that side to
// within the leeway.
std::optional<ManifoldPoint> between_segments(const Difference& difference, Vec3 on_a, Vec3 on_b,
                                              Vec3 n, const Leeway& leeway) {
  const Core &a = difference.a(), &b = difference.b();
  const auto& [rotation, offset] = difference.b_in_a();
  const Vec3 step = on_b - on_a, aside = step - n * dot(n, step);
  const bool own_normal = a.kind == Core::Kind::segment && b.kind == Core::Kind::segment &&
                          dot(n, step) > length(aside);
  if (own_normal) n = step * (1 / length(step));
  on_a = on_a + n * a.radius;
  on_b = on_b - n * b.radius;
  if (!own_normal) {
    if (length(aside) <= leeway.depth / 4 ||
        std::abs(outside_round(a, on_a + aside)) <= leeway.depth / 2) {
      on_a = on_a + aside;
    } else if (on_b = on_b - aside;
               std::abs(outside_round(b, transposed_times(rotation, on_b - offset))) >
               leeway.depth / 2) {
      return std::nullopt;
    }
  }
  return ManifoldPoint{on_a, on_b, n, dot(on_b - on_a, n), 0};
}

}  // namespace

Manifold clip_faces(const Difference& difference, const Separation& separation, double limit,
                    double tolerance) {
  ClipSpace& space = clip_space();
  auto& [patch, spare, found] = space;
  const Leeway leeway(tolerance, std::min(difference.a().size(), difference.b().size()));
  const Vec3 n = separation.normal;
  found.reset(0);
  if (!find_patches(difference, separation, space)) return choose_four(found, separation, leeway);

  // The face that is squarer to the normal is the reference. Two segments need none.
  const auto squareness = [n](const FacePatch& p) {
    return p.corners.size() > 2 ? std::abs(dot(p.normal, n)) : 0;
  };
  constexpr double preference = 1e-3, least_squareness = 0.2;
  const std::uint32_t side = squareness(patch[1]) > squareness(patch[0]) + preference ? 1 : 0;
  const FacePatch& reference = patch[side];
  const bool is_segment = reference.corners.size() == 2;
  if (is_segment ? are_skew(patch[0], patch[1], n) : squareness(reference) < least_squareness)
    return choose_four(found, separation, leeway);

  // The slack is measured across the normal, and is longer on a slanting face and at a corner.
  const double slack = tolerance / 4 * (is_segment ? 1 : squareness(reference));
  Clipper incident(patch[1 - side].corners, spare, slack, leeway.across);
  incident.keep_over(reference.corners, n);
  found.reset(incident.corners().size() + 1);
  // A point's foot is the point less its height, by this vector, times n; or else is along it.
  const Vec3 origin = reference.corners[0].at;
  const Vec3 across = is_segment ? unit(reference.corners[1].at - origin)
                                 : reference.normal * (1 / dot(reference.normal, n));
  for (const auto& [point, edge_in, edge_out] : incident.corners()) {
    const std::uint64_t id = mixed_id({side, patch[0].id, patch[1].id, edge_in, edge_out});
    const double height = dot(across, point - origin);
    if (is_segment) {
      auto pair = between_segments(difference, origin + across * height, point, n, leeway);
      if (pair) pair->id = id;
      if (pair && pair->separation <= limit) found.add(*pair);
      continue;
    }
    // A hull's merged face is not quite flat, but no point is deeper than the whole shapes are.
    const double radius_a = difference.a().radius, radii = radius_a + difference.b().radius;
    const double gap = std::max((side == 0 ? height : -height) - radii, separation.distance);
    const Vec3 on_a = point + n * (side == 0 ? radius_a - radii - gap : radius_a);
    const Vec3 on_b = on_a + n * gap;
    found.add_if(gap <= limit, {on_a, on_b, n, gap, id});
  }
  return choose_four(found, separation, leeway);
}

Manifold clip_to_plane(const Core& core, const Separation& separation, double limit,
                       double tolerance) {
  FacePatch& patch = clip_space().patch[0];
  Scratch<ManifoldPoint>& found = clip_space().found;
  const Vec3 n = separation.normal;
  find_patch(core, -n, no_hint, patch);
  found.reset(patch.corners.size() + 1);
  for (const PatchCorner& corner : patch.corners) {
    const Vec3 on_b = corner.at - n * core.radius;
    const double gap = dot(n, on_b - separation.point_a);
    found.add_if(gap <= limit,
                 {on_b - n * gap, on_b, n, gap, mixed_id({patch.id, corner.edge_in})});
  }
  return choose_four(found, separation, {tolerance, core.size()});
}

}  // namespace abut::detail
