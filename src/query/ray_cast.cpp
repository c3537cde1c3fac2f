#include "abut/error.hpp"
#include "convex/convex_ray.hpp"
#include "math/require.hpp"
#include "query/curved_search.hpp"
#include "query/mesh_queries.hpp"
#include "shape/convex.hpp"
#include "shape/halfspace.hpp"

namespace abut::detail {
namespace {

class RayCast {
 public:
  RayCast(const Geometry& geometry, const Pose& pose, const Ray& ray, double limit,
          Tolerance tolerance, Counters& counters)
      : tree_(geometry, pose),
        ray_(ray),
        direction_(unit(ray.direction)),
        own_(seen_from(pose)),
        limit_(limit),
        tolerance_(tolerance),
        counters_(counters) {}

  void open(std::uint32_t branch) {
    const std::uint32_t second = tree_[branch].second;
    if (second == 0) return tree_.with_leaf(branch, [this](const Leaflet& leaf) { cast_at(leaf); });
    std::array below{std::pair(entry_to(branch + 1), branch + 1),
                     std::pair(entry_to(second), second)};
    if (below[1] < below[0]) std::swap(below[0], below[1]);
    for (const auto& [entry, child] : below) {
      if (entry <= limit_ && entry < infinity) open(child);
    }
  }

  std::optional<RayHit> first;

 private:
  Ray seen_from(const Pose& pose) const {
    const Mat3 turn = rotation_of(pose);
    return {transposed_times(turn, ray_.origin - pose.xyz()), transposed_times(turn, direction_)};
  }

  double entry_to(std::uint32_t branch) const {
    ++counters_.volume_tests;
    const Aabb& box = tree_[branch].box;
    if (!is_bounded(box)) return 0;
    const double size =
        sum_norm(box.lo) + sum_norm(box.hi) + sum_norm(own_.origin) + sum_norm(tree_.pose().xyz());
    const Core padded = Core::primitive(
        Core::Kind::box, (box.hi - box.lo) / 2 + Vec3{1, 1, 1} * (256 * roundoff * size));
    const std::optional<Entry> entry =
        cast_at_core(padded, own_.origin - (box.lo + box.hi) / 2, own_.direction);
    return entry ? entry->distance : infinity;
  }

  std::optional<RayHit> cast_at_solid(const Leaflet& leaf) const {
    ++counters_.primitive_tests;
    const auto [origin, direction] = seen_from(leaf.pose);
    if (leaf.kind() == Geometry::Kind::curved) {
      std::optional<RayHit> hit =
          cast_at_curved(leaf.geometry, {origin, direction}, limit_, tolerance_, counters_);
      if (hit) hit->point = ray_.origin + direction_ * hit->distance;
      if (hit) hit->normal = rotation_of(leaf.pose) * hit->normal + Vec3{};
      return hit;
    }
    std::optional<Entry> entry;
    if (leaf.kind() == Convex::own_kind) {
      entry = cast_at_core(leaf.geometry.as<Convex>().core(), origin, direction);
    } else {
      RayClip clip(origin, direction);
      clip.to_plane(leaf.geometry.as<Halfspace>().normal(), leaf.geometry.as<Halfspace>().offset());
      entry = clip.entry();
    }
    if (!entry || entry->distance > limit_) return std::nullopt;
    return RayHit{entry->distance, true, ray_.origin + direction_ * entry->distance,
                  rotation_of(leaf.pose) * entry->normal + Vec3{}};
  }

  void cast_at(const Leaflet& leaf) {
    const std::optional<RayHit> hit =
        leaf.kind() == Mesh::own_kind
            ? cast_at_mesh(leaf.geometry.as<Mesh>(), leaf.pose, ray_, limit_, counters_)
            : cast_at_solid(leaf);
    if (!hit || (first && hit->distance == limit_ && leaf.part > first->feature.part)) return;
    first = hit;
    first->feature.part = leaf.part;
    limit_ = hit->distance;
  }

  LeafTree tree_;
  const Ray& ray_;
  Vec3 direction_;
  Ray own_;  // In the shape's frame.
  double limit_;
  Tolerance tolerance_;
  Counters& counters_;
};

}  // namespace
}  // namespace abut::detail

std::optional<abut::RayHit> abut::ray_cast(const Shape& shape, const Pose& pose, const Ray& ray,
                                           const RayOptions& options) {
  detail::require_point(ray.origin, "origin");
  detail::require_point(ray.direction, "direction");
  if (ray.direction == Vec3{}) throw Error("direction must not be zero");
  detail::require_length(options.tolerance, "tolerance");
  const double limit = options.max_distance.value_or(detail::infinity);
  if (limit != detail::infinity) detail::require_length(limit, "max_distance");
  const auto& geometry = detail::Access::geometry(shape);
  if (!geometry) return std::nullopt;
  Counters uncounted;
  detail::RayCast cast(*geometry, pose, ray, limit, options.tolerance,
                       options.counters != nullptr ? *options.counters : uncounted);
  cast.open(0);
  return cast.first;
}
