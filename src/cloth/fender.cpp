#include "cloth/fender.hpp"

#include "cloth/meeting.hpp"
#include "query/pieces.hpp"
#include "shape/curved.hpp"

namespace abut::detail::drape {

void Fender::gather(const Solid& solid, Index number, const Pose& from, const Pose& to,
                    const Aabb& region, double margin, std::vector<Fender>& fenders) {
  const Geometry* const geometry = Access::geometry(solid.obstacle->shape).get();

  const Mover mover = Mover::of({.pose = from, .end_pose = to}, "");
  const auto offer = [&](const Geometry& part, const Mover& own) {
    const Aabb box = swept_bounds(part, own, margin);
    if (overlap(box, region)) fenders.push_back({number, MovingLeaf::of(part, own), box});
  };
  if (geometry->kind() != Compound::own_kind) return offer(*geometry, mover);
  if (!overlap(swept_bounds(*geometry, mover, margin), region)) return;
  for (const Compound::Child& child : geometry->as<Compound>().children())
    offer(*child.geometry, mover.carrying(child.pose));
}

Fender::Fender(Index number, const MovingLeaf& moving, const Aabb& box)
    : solid(number), leaf(moving), skin(moving), bounds(box) {
  if (const Curved* const curved = leaf.as<Curved>();
      curved != nullptr && mesh_of(curved->skin().mesh) != nullptr) {
    skin.geometry = mesh_of(curved->skin().mesh);
    sag = curved->skin().sag;
  }
  for (int end = 0; end < 2; ++end) {
    const Mover::Stance stance = leaf.mover.at(end);
    axes_[end] = stance.axes;
    origin_[end] = leaf.mover.origin + leaf.mover.velocity * end + stance.arm;
  }
}

bool Fender::may_reach(const Aabb& box, double margin) const {
  if (!overlap(box, bounds)) return false;
  const Vec3 centre = (box.lo + box.hi) / 2;
  const std::optional<Nearest> near = is_convex() ? nearest(centre, infinity) : std::nullopt;
  if (!near) return true;
  const double lowest = dot(near->normal, centre) - dot(absolute(near->normal), box.hi - centre);
  return lowest - std::ranges::max(levels(near->normal)) <= margin;
}

std::optional<Nearest> Fender::nearest(Vec3 point, double limit) const {
  if (const Halfspace* const floor = leaf.as<Halfspace>()) {
    const Vec3 normal = axes_[0] * floor->normal();
    const double height = dot(normal, point - origin_[0]) - floor->offset();
    return Nearest{point - normal * height, normal, height};
  }
  const Vec3 own = to_own(point);
  if (leaf.core != nullptr && leaf.core->kind <= Core::Kind::box) {
    const Vec3 inner = highest(-leaf.core->half, lowest(own, leaf.core->half));
    if (const double apart = length(own - inner); apart > least_size) {
      const Vec3 normal = (own - inner) * (1 / apart);
      return to_world({inner + normal * leaf.core->radius, normal, apart - leaf.core->radius});
    }
  }
  if (const Mesh* const mesh = skin.as<Mesh>()) return nearest_on(*mesh, own, limit);
  return nearest_to(Core{}, own, limit);
}

// In a frame of its own the triangle has a flat box, which a mesh's tree culls against.
std::optional<Nearest> Fender::nearest(const Corners& corners, double limit) const {
  const Vec3 base = to_own(corners[0]);
  const Vec3 first = to_own(corners[1]) - base, second = to_own(corners[2]) - base;
  const Mat3 axes = is_convex() ? Mat3{} : axes_along(first, second);
  const Corners flat{Vec3{}, axes * first, axes * second};
  return nearest_to(Core::of(flat), is_convex() ? base : pose_of(base, transposed(axes)), limit);
}

std::optional<Nearest> Fender::nearest_on(const Mesh& mesh, Vec3 own, double limit) const {
  Vec3 best{};
  Casting each_triangle([&](std::uint32_t triangle) {
    const auto [a, b, c] = mesh.corners(triangle);
    const Vec3 step = rough_nearest(StencilKind::vertex_face, {own, a, b, c}).step;
    if (dot(step, step) < limit * limit) {
      best = step;
      limit = length(step);
    }
    return limit;
  });
  Counters counters;
  visit_around(mesh.tree(), {{}, own - mesh.tree().extent.centre, {}, 0, limit}, each_triangle,
               counters);
  if (best == Vec3{} || limit < least_size) return std::nullopt;
  return to_world({own + best, best * (-1 / limit), limit});
}

std::optional<Nearest> Fender::nearest_to(const Core& probe, const Pose& pose, double limit) const {
  static const Pose unmoved;
  const Convex shape(probe);
  if (leaf.core != nullptr) limit = infinity;
  Counters counters;
  std::optional<Nearest> best;
  visit_pieces({*skin.geometry, unmoved}, {shape, pose}, {limit, counters},
               [&](const PiecePair& pair) {
                 const Separation found = pair.separation({pair.tolerance({}), true, limit});
                 if (found.lower <= limit && found.distance < limit) {
                   limit = found.distance;
                   best = {pair.frame().apply(found.point_a),
                           rotation_of(pair.frame()) * found.normal, found.distance};
                 }
                 return limit;
               });
  return best ? std::optional(to_world(*best)) : std::nullopt;
}

double Fender::level(Vec3 direction, int end) const {
  const double origin = dot(direction, origin_[end]);
  if (leaf.core == nullptr) return origin + leaf.as<Halfspace>()->offset();
  const Vec3 own = transposed_times(axes_[end], direction);
  return origin + leaf.core->radius +
         dot(own, leaf.core->support(leaf.core->furthest_piece(own, no_hint), own));
}

// A point strays from the chord of its arc by at most an eighth of its acceleration.
std::array<double, 2> Fender::levels(Vec3 direction) const {
  const Mover& mover = leaf.mover;
  if (leaf.core == nullptr && mover.spins()) return {infinity, infinity};
  const double reach = length(mover.start.arm) + (leaf.core != nullptr ? leaf.core->reach : 0);
  const double first = level(direction, 0), last = level(direction, 1);
  const double size = reach + std::abs(first) + (leaf.core != nullptr ? leaf.core->radius : 0);
  const double room = dot(mover.spin, mover.spin) * reach / 8 + 4 * mover.error(size);
  return {first + room, last + room};
}

}  // namespace abut::detail::drape
