#include <functional>
#include <tuple>

#include "convex/rods.hpp"
#include "query/bounded_distance.hpp"
#include "query/mesh_queries.hpp"
#include "query/shape_pair.hpp"

namespace abut::detail {
namespace {

// The nearest of several answers, with a lower bound for them all.
class NearestSoFar {
 public:
  explicit NearestSoFar(double limit) : limit_(limit) {}
  // Of answers that may be equally near, the one with the lowest indices is kept.
  void offer(const Distance& other, double tolerance) {
    const auto order = [](const Distance& d) {
      return std::tuple(d.feature_a.part, d.feature_b.part, d.feature_a.element,
                        d.feature_b.element);
    };
    const double rounding = std::min(other.upper - other.lower, best_.upper - best_.lower);
    const bool tied = other.distance > 0 && rounding < infinity &&
                      std::abs(other.distance - best_.distance) <= rounding / 4;
    lower_ = std::min(lower_, other.lower);
    limit_ = std::min(limit_, other.upper);
    tolerance_ = std::max(tolerance_, tolerance);
    if (tied ? order(other) < order(best_) : other.distance < best_.distance) best_ = other;
  }

  bool collides() const { return best_.distance == 0; }
  double limit() const { return limit_; }

  Distance result() const {
    Distance all = best_;
    all.lower = std::min(lower_, best_.lower);
    // The nearest may be a curved leaf of which no point could be proved.
    if (all.upper == infinity) all.upper = std::max(limit_, all.distance);
    all.converged = all.upper == all.lower || all.upper - all.lower <= tolerance_;
    return all;
  }

 private:
  Distance best_{infinity, infinity, infinity};
  double lower_ = infinity, limit_, tolerance_ = 0;
};

// `place` takes the points of `gap` into the world.
template <class Place>
Distance in_world(const Separation& gap, double tolerance, Place place) {
  const Vec3 point_b = place(gap.point_b);
  const double lower = std::max(gap.lower, 0.0), upper = std::max(gap.upper, 0.0);
  if (lower == 0) return {0, 0, upper, upper <= tolerance, point_b, point_b};
  return {gap.distance, lower, upper, upper - lower <= tolerance, place(gap.point_a), point_b};
}

Distance in_world(const PiecePair& pair, const Separation& gap) {
  Distance found = in_world(gap, 0, [&pair](Vec3 point) { return pair.frame().apply(point); });
  found.feature_a.element = pair.elements[0];
  found.feature_b.element = pair.elements[1];
  return found;
}

[[gnu::noinline]] Distance convex_distance(const ConvexShapes& cores, const Pose& pose_a,
                                           const Pose& pose_b, Tolerance asked,
                                           ConvexMemory* memory) {
  const Placing b_in_a(pose_a, pose_b);
  const Difference difference(cores.a, cores.b, b_in_a);
  const double tolerance = asked ? *asked : default_tolerance(difference);
  return in_world(separate_pieces(difference, {tolerance}, memory), tolerance,
                  [&pose_a](Vec3 point) { return rotation_of(pose_a) * point + pose_a.xyz(); });
}

void measure_leaves(const ShapePair& shapes, const Leaflet& a, const Leaflet& b, bool swapped,
                    Tolerance asked, NearestSoFar& nearest) {
  const auto offer = [&](Distance gap, double tolerance) {
    gap.feature_a.part = a.part;
    gap.feature_b.part = b.part;
    if (swapped) mirror(gap);
    nearest.offer(gap, tolerance);
  };
  if (ShapePair::are_meshes(a, b)) {
    MeshPair pair = shapes.meshes(a, b);
    if (const auto gap = mesh_distance(pair, nearest.limit(), asked, shapes.warm())) {
      offer(*gap, asked.value_or(2 * (gap->upper - gap->lower)));
    }
  } else if (CurvedPair::suits(a, b)) {
    CurvedPair pair = shapes.curved(a, b);
    if (const auto gap = pair.distance(nearest.limit())) offer(*gap, pair.tolerance());
  } else if (const std::optional<Vec3> point = buried_convex(a, b, shapes.counters())) {
    offer({.point_a = *point, .point_b = *point}, 0);
  } else {
    visit_pieces(a, b, shapes.search(nearest.limit()), [&](const PiecePair& pair) {
      const double tolerance = pair.tolerance(asked);
      const Separation gap = pair.separation({tolerance, false, nearest.limit()});
      if (gap.lower <= nearest.limit()) offer(in_world(pair, gap), tolerance);
      return nearest.collides() ? -infinity : nearest.limit();
    });
  }
}

[[gnu::noinline]] Distance shapes_distance(const ShapePair& shapes, Tolerance asked,
                                           double limit = infinity) {
  NearestSoFar nearest(limit);
  shapes.for_leaves(limit, [&](const Leaflet& first, const Leaflet& second, bool swapped) {
    measure_leaves(shapes, first, second, swapped, asked, nearest);
    return nearest.collides() ? -1 : nearest.limit();
  });
  return nearest.result();
}

}  // namespace

Distance bounded_distance(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                          double limit, const DistanceOptions& options) {
  if (ConvexShapes::of(a, b)) return distance(a, pose_a, b, pose_b, options);
  return shapes_distance({a, pose_a, b, pose_b, options}, options.tolerance, limit);
}

}  // namespace abut::detail

abut::Distance abut::distance(const Shape& a, const Pose& pose_a, const Shape& b,
                              const Pose& pose_b, const DistanceOptions& options) {
  const auto cores = detail::ConvexShapes::of(a, b);
  if (!cores) return detail::shapes_distance({a, pose_a, b, pose_b, options}, options.tolerance);
  detail::ConvexShapes::admit(options);
  if (detail::RodPair::suits(cores->a, cores->b)) {
    const detail::RodPair rods(cores->a, pose_a, cores->b, pose_b);
    if (const auto gap = rods.separation(false)) {
      return detail::in_world(*gap, options.tolerance.value_or(8 * rods.error()), std::identity());
    }
  }
  return detail::convex_distance(*cores, pose_a, pose_b, options.tolerance,
                                 detail::WarmStart::of_convex(options.cache, a, b));
}
