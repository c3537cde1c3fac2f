// The queries that say whether their answer is proved.

#include "curved/overlap_proof.hpp"
#include "query/curved_search.hpp"
#include "query/shape_pair.hpp"
#include "shape/curved.hpp"

namespace abut::detail {
namespace {

// It must not outlive the geometry.
Shape borrowed(const Geometry& geometry) {
  return Access::shape({std::shared_ptr<const Geometry>(), &geometry});
}

Verdict verdict_on_leaves(const Leaflet& a, const Leaflet& b, double margin, Tolerance tolerance,
                          Counters& counters) {
  if (CurvedPair::suits(a, b)) return CurvedPair(a, b, tolerance, counters).within(margin, true);
  const Shape first = borrowed(a.geometry), second = borrowed(b.geometry);
  if (!within(first, a.pose, second, b.pose, margin, {tolerance, nullptr, &counters}))
    return {false, true};
  const Distance gap = distance(first, a.pose, second, b.pose, {0.0, nullptr, &counters});
  const bool proved =
      gap.upper <= margin || ShapePair::are_meshes(a, b) ||
      contact(first, a.pose, second, b.pose, {.counters = &counters, .search = false}).upper <=
          margin;
  return {true, proved, (gap.point_a + gap.point_b) / 2};
}

}  // namespace
}  // namespace abut::detail

namespace abut {

using detail::Leaflet;

Verdict within_verdict(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                       double margin, const CollideOptions& options) {
  detail::require_length(margin, "margin");
  const detail::ShapePair shapes(a, pose_a, b, pose_b, options);
  Verdict best{false, true};
  shapes.for_leaves(margin, [&](const Leaflet& first, const Leaflet& second, bool) {
    const Verdict own =
        detail::verdict_on_leaves(first, second, margin, options.tolerance, shapes.counters());
    if (own && (own.proved || !best)) best = own;
    return best && best.proved ? -1 : margin;
  });
  return best;
}

Verdict collide_verdict(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                        const CollideOptions& options) {
  return within_verdict(a, pose_a, b, pose_b, 0, options);
}

Verdict is_empty(const Shape& shape) {
  const detail::Geometry* const geometry = detail::Access::geometry(shape).get();
  Verdict best{true, true};
  if (geometry == nullptr) return best;
  if (const detail::Curved* const curved = detail::curved_of(*geometry))
    return find_emptiness(*curved->cells(0));
  if (geometry->kind() != detail::Compound::own_kind)
    return {false, true, distance(shape, {}, sphere(0), {}).point_a};
  for (const detail::Compound::Child& child : geometry->as<detail::Compound>().children()) {
    const Verdict own = is_empty(detail::Access::shape(child.geometry));
    if (!own) best = {false, own.proved, child.pose.apply(own.witness)};
    if (!best && best.proved) break;
  }
  return best;
}

}  // namespace abut
