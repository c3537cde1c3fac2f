#include <tuple>

#include "query/mesh_queries.hpp"
#include "query/shape_pair.hpp"

namespace abut::detail {
namespace {

// The nearest of several answers, with a lower bound for them all.
class NearestSoFar {
 public:
  // Of answers that may be equally near, the one with the lowest indices is kept.
  void offer(const Distance& other, double tolerance) {
    const auto order = [](const Distance& d) {
      return std::tuple(d.feature_a.part, d.feature_b.part, d.feature_a.element,
                        d.feature_b.element);
    };
    const double rounding = std::min(other.upper - other.lower, best_.upper - best_.lower);
    const bool tied =
        other.distance > 0 && std::abs(other.distance - best_.distance) <= rounding / 4;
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
    all.converged = all.upper == all.lower || all.upper - all.lower <= tolerance_;
    return all;
  }

 private:
  Distance best_{infinity, infinity, infinity};
  double lower_ = infinity, limit_ = infinity, tolerance_ = 0;
};

Distance in_world(const PiecePair& pair, const Separation& gap) {
  const Vec3 point_a = pair.frame().apply(gap.point_a), point_b = pair.frame().apply(gap.point_b);
  const bool apart = gap.lower > 0;
  return {apart ? gap.distance : 0,  std::max(gap.lower, 0.0),
          std::max(gap.upper, 0.0),  false,
          apart ? point_a : point_b, point_b,
          {0, pair.elements[0]},     {0, pair.elements[1]}};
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

}  // namespace
}  // namespace abut::detail

abut::Distance abut::distance(const Shape& a, const Pose& pose_a, const Shape& b,
                              const Pose& pose_b, const DistanceOptions& options) {
  using detail::Leaflet;
  const detail::ShapePair shapes(a, pose_a, b, pose_b, options);
  detail::NearestSoFar nearest;
  shapes.for_leaves(
      detail::infinity, [&](const Leaflet& first, const Leaflet& second, bool swapped) {
        detail::measure_leaves(shapes, first, second, swapped, options.tolerance, nearest);
        return nearest.collides() ? -1 : nearest.limit();
      });
  return nearest.result();
}
