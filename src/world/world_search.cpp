// What a shape or a ray meets in a world.

#include "math/require.hpp"
#include "world/world_state.hpp"

namespace abut::detail {
namespace {

// The boxes' padding covers the rounding, but for that of a long gap or ray.
constexpr double shortening = 1 - 0x1p-34;

double gap_between(const Aabb& a, const Aabb& b) {
  return length(highest(highest(a.lo - b.hi, b.lo - a.hi), {})) * shortening;
}

// How far along a ray it enters a box, or infinity.
class RayEntry {
 public:
  explicit RayEntry(const Ray& ray) : origin_(ray.origin) {
    const Vec3 way = unit(ray.direction);
    inverse_ = {1 / way.x, 1 / way.y, 1 / way.z};
  }

  // A ray that runs along a side gives NaN for it, which std::max and std::min pass over.
  double operator()(const Aabb& box) const {
    double enters = 0, leaves = infinity;
    for (int axis = 0; axis < 3; ++axis) {
      const double inverse = component(inverse_, axis);
      const double lo = component(box.lo - origin_, axis) * inverse,
                   hi = component(box.hi - origin_, axis) * inverse;
      enters = std::max(enters, inverse < 0 ? hi : lo);
      leaves = std::min(leaves, inverse < 0 ? lo : hi);
    }
    return enters * shortening <= leaves ? enters * shortening : infinity;
  }

 private:
  Vec3 origin_, inverse_;
};

double limit_from(const std::optional<double>& max_distance) {
  const double limit = max_distance.value_or(infinity);
  if (limit != infinity) require_length(limit, "max_distance");
  return limit;
}

template <class Wanted>
std::optional<BodyDistance> nearest_body(const WorldState& world, const Shape& shape,
                                         const Pose& pose, const NearestOptions& options,
                                         Wanted wanted) {
  require_length(options.tolerance, "tolerance");
  double limit = limit_from(options.max_distance);
  const std::optional<Aabb> own = loose_bounds(shape, pose, 0);
  std::optional<BodyDistance> best;
  if (!own) return best;
  const auto measure = [&](std::uint32_t slot) {
    const Body& body = world.bodies[slot];
    const BodyId id = world.bodies.id(slot);
    if ((body.group & options.mask) == 0 || !wanted(slot)) return limit;
    if (best && limit == 0 && id > best->body) return limit;
    // Ruling a mesh out takes far less time than measuring it.
    const double reach = best ? limit + 2 * (best->distance.upper - best->distance.lower) : limit;
    if (reach <= max_coordinate && !within(shape, pose, body.shape, body.pose, reach)) return limit;
    const Distance gap = distance(shape, pose, body.shape, body.pose, {options.tolerance});
    if (gap.distance < limit || (gap.distance == limit && (!best || id < best->body))) {
      best = {id, gap};
      limit = gap.distance;
    }
    return limit;
  };
  world.locator.search(
      world.bodies, limit, [&](const Aabb& box) { return gap_between(*own, box); }, measure);
  return best;
}

}  // namespace
}  // namespace abut::detail

namespace abut {

std::vector<BodyId> World::overlaps(const Shape& shape, const Pose& pose,
                                    const SearchOptions& options) const {
  detail::require_length(options.margin, "margin");
  detail::require_length(options.tolerance, "tolerance");
  const detail::Bodies& all = state().bodies;
  const std::optional<Aabb> own = detail::loose_bounds(shape, pose, options.margin);
  std::vector<BodyId> found;
  if (!own) return found;
  const auto bound = [&](const Aabb& box) { return detail::overlap(*own, box) ? 0.0 : 1.0; };
  state().locator.search(all, 0, bound, [&](std::uint32_t slot) {
    const detail::Body& body = all[slot];
    if ((body.group & options.mask) != 0 &&
        within(shape, pose, body.shape, body.pose, options.margin, {options.tolerance}))
      found.push_back(all.id(slot));
    return 0.0;
  });
  std::ranges::sort(found);
  return found;
}

std::optional<BodyDistance> World::nearest(const Shape& shape, const Pose& pose,
                                           const NearestOptions& options) const {
  return detail::nearest_body(state(), shape, pose, options, [](std::uint32_t) { return true; });
}

std::optional<BodyDistance> World::nearest(BodyId body, const NearestOptions& options) const {
  const detail::Bodies& all = state().bodies;
  const std::uint32_t own = all.slot_of(body);
  return detail::nearest_body(
      state(), all[own].shape, all[own].pose, options,
      [&](std::uint32_t slot) { return slot != own && all.may_pair(own, slot); });
}

std::optional<BodyHit> World::ray_cast(const Ray& ray, const WorldRayOptions& options) const {
  abut::ray_cast({}, {}, ray, options.ray);  // Against the empty shape this only checks the input.
  const detail::Bodies& all = state().bodies;
  RayOptions shorter = options.ray;
  double limit = detail::limit_from(shorter.max_distance);
  std::optional<BodyHit> first;
  state().locator.search(all, limit, detail::RayEntry(ray), [&](std::uint32_t slot) {
    const detail::Body& body = all[slot];
    if ((body.group & options.mask) == 0) return limit;
    const std::optional<RayHit> hit = abut::ray_cast(body.shape, body.pose, ray, shorter);
    if (!hit || (first && std::pair(hit->distance, all.id(slot)) > std::pair(limit, first->body)))
      return limit;
    first = {all.id(slot), *hit};
    limit = hit->distance;
    // The allowance keeps a hit at the same distance, whose exact value may have been rounded down.
    const double beyond = limit / detail::shortening;
    if (beyond < options.ray.max_distance.value_or(max_coordinate) && beyond < max_coordinate)
      shorter.max_distance = beyond;
    return limit;
  });
  return first;
}

}  // namespace abut
