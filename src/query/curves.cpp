#include "query/curves.hpp"

#include <map>

#include "curved/crossing.hpp"
#include "query/shape_pair.hpp"
#include "shape/csg.hpp"
#include "shape/curved.hpp"

namespace abut::detail {
namespace {

std::span<const Bezier> spans_in(const Leaflet& leaf) {
  const Curved* curved = curved_of(leaf.geometry);
  return curved != nullptr ? curved->spans() : std::span<const Bezier>{};
}

// Curves are traced along the world's axes, about an origin near the surface.
Placing placing_about(const Leaflet& leaf, Vec3 origin) {
  return {rotation_of(leaf.pose), leaf.pose.xyz() - origin};
}

std::vector<Bezier> placed_spans(const Leaflet& leaf, Vec3 origin) {
  const Placing placing = placing_about(leaf, origin);
  const std::span<const Bezier> own = spans_in(leaf);
  std::vector<Bezier> spans(own.begin(), own.end());
  for (Bezier& span : spans) {
    for (auto& [scaled, weight] : span.net)
      scaled = placing.rotation * scaled + placing.offset * weight;
    span.error += 8 * roundoff * length(placing.offset);
  }
  return spans;
}

double leaf_size(const Leaflet& leaf) {
  return max_norm(leaf.geometry.own_bounds().hi - leaf.geometry.own_bounds().lo);
}

// Zero for what has no end.
double world_reach(const Leaflet& leaf) {
  const Aabb& box = leaf.geometry.own_bounds();
  return max_norm(leaf.pose.xyz()) + (is_bounded(box) ? max_norm(highest(box.hi, -box.lo)) : 0);
}

double pose_rounding(const Leaflet& a, const Leaflet& b) {
  return 32 * roundoff * (world_reach(a) + world_reach(b) + least_size);
}

double curve_tolerance(const Leaflet& a, const Leaflet& b, Tolerance tolerance) {
  const double size = std::min(leaf_size(a), leaf_size(b));
  return tolerance.value_or(size < infinity ? 1e-6 * size : 0);
}

bool is_flat_faced(const Leaflet& leaf) {
  return leaf.geometry.is_polyhedral() || leaf.kind() == Geometry::Kind::mesh ||
         leaf.kind() == Geometry::Kind::halfspace;
}

Curves chained_curves(const Leaflet& a, const Leaflet& b, Tolerance tolerance, Counters& counters) {
  const auto borrowed = [](const Leaflet& leaf) {
    return Access::shape({std::shared_ptr<const Geometry>{}, &leaf.geometry});
  };
  const bool exact = is_flat_faced(a) && is_flat_faced(b);
  // Neighbouring pairs of triangles round their common point differently, the more so if they
  // cross at a small angle.
  const double play = 1024 * pose_rounding(a, b);
  tracing::Strands strands;
  for (const auto& [from, to] :
       intersection(borrowed(a), a.pose, borrowed(b), b.pose, {tolerance, &counters}).segments) {
    const double size = length(to - from);
    const double own =
        exact ? play : std::max(play, std::min(size / 4, curve_tolerance(a, b, tolerance)));
    const Vec3 along = (to - from) / std::max(size, least_size);
    strands.add({{.points = {from, to}, .length = size}, {own, own}, {-along, along}});
  }
  Curves found = std::move(strands).joined(play);
  found.proved = exact;
  return found;
}

}  // namespace

std::optional<Curves> traced_curves(const Leaflet& a, const Leaflet& b, Tolerance tolerance,
                                    Counters& counters) {
  const bool swapped = spans_in(a).empty();
  const Leaflet &surface = swapped ? b : a, &other = swapped ? a : b;
  if (spans_in(surface).empty() || other.kind() == Geometry::Kind::mesh) return std::nullopt;
  const Vec3 origin = surface.pose.xyz();
  const std::array spans{placed_spans(surface, origin), placed_spans(other, origin)};
  double slack = pose_rounding(a, b);
  for (const std::vector<Bezier>& side : spans)
    if (!side.empty()) slack += 4 * std::ranges::max(side, {}, &Bezier::error).error;
  tracing::Job job{slack, std::max(curve_tolerance(a, b, tolerance), 16 * slack), counters};
  for (int side = 0; side < 2; ++side)
    if (!spans[side].empty()) job.domains[side] = {spans[side].front().from, spans[side].back().to};
  if (spans[1].empty()) {
    Formula solid = formula_of(other.geometry);
    if (solid.walls.empty() && other.kind() == Geometry::Kind::convex) return std::nullopt;
    for (Wall& wall : solid.walls) wall = wall.moved(placing_about(other, origin));
    tracing::cross_solid(spans[0], solid, job);
  } else {
    tracing::cross_surfaces(spans[0], spans[1], job);
  }
  Curves found = std::move(job.found).joined(job.tolerance);
  for (Curve& curve : found.curves) {
    for (Vec3& point : curve.points) point = point + origin;
    if (swapped) std::swap(curve.uv_a, curve.uv_b);
  }
  for (CurveDoubt& doubt : found.doubts)
    doubt.bounds = {doubt.bounds.lo + origin, doubt.bounds.hi + origin};
  return found;
}

}  // namespace abut::detail

namespace abut {

Curves intersection_curves(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                           const CurveOptions& options) {
  using detail::Leaflet;
  const detail::ShapePair shapes(a, pose_a, b, pose_b, options);
  std::map<std::pair<std::uint32_t, std::uint32_t>, Curves> by_parts;
  shapes.for_leaves(0, [&](const Leaflet& first, const Leaflet& second, bool swapped) {
    const Leaflet &own = swapped ? second : first, &other = swapped ? first : second;
    auto traced = detail::traced_curves(own, other, options.tolerance, shapes.counters());
    by_parts[{own.part, other.part}] =
        traced ? std::move(*traced)
               : detail::chained_curves(own, other, options.tolerance, shapes.counters());
    return 0.0;
  });
  Curves all;
  for (auto& [parts, found] : by_parts) {
    const auto gather = [names = parts](auto& list, auto& into) {
      for (auto& item : list) {
        item.feature_a.part = names.first;
        item.feature_b.part = names.second;
        into.push_back(std::move(item));
      }
    };
    gather(found.curves, all.curves);
    gather(found.doubts, all.doubts);
    all.proved = all.proved && found.proved;
  }
  return all;
}

}  // namespace abut
