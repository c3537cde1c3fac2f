// collide and within, which is collide with a margin.

#include "query/mesh_queries.hpp"
#include "query/shape_pair.hpp"

namespace abut::detail {
namespace {

bool leaves_within(const ShapePair& shapes, const Leaflet& a, const Leaflet& b, double margin) {
  if (ShapePair::are_meshes(a, b)) {
    MeshPair pair = shapes.meshes(a, b);
    return meshes_within(pair, margin, shapes.warm());
  }
  bool found = false;
  visit_pieces(a, b, shapes.search(margin), [&](const PiecePair& pair) {
    found = pair.within(margin);
    return found ? -infinity : margin;
  });
  return found || buried_convex(a, b, shapes.counters());
}

}  // namespace
}  // namespace abut::detail

namespace abut {

bool within(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, double margin,
            const CollideOptions& options) {
  detail::require_length(margin, "margin");
  const detail::ShapePair shapes(a, pose_a, b, pose_b, options);
  bool found = false;
  shapes.for_leaves(margin, [&](const detail::Leaflet& first, const detail::Leaflet& second, bool) {
    found = detail::leaves_within(shapes, first, second, margin);
    return found ? -1 : margin;
  });
  return found;
}

bool collide(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
             const CollideOptions& options) {
  return within(a, pose_a, b, pose_b, 0, options);
}

}  // namespace abut
