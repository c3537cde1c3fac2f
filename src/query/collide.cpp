// collide and within, which is collide with a margin.

#include "convex/rods.hpp"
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

[[gnu::noinline]] bool shapes_within(const ShapePair& shapes, double margin) {
  bool found = false;
  shapes.for_leaves(margin, [&](const Leaflet& first, const Leaflet& second, bool) {
    found = leaves_within(shapes, first, second, margin);
    return found ? -1 : margin;
  });
  return found;
}

}  // namespace
}  // namespace abut::detail

namespace abut {

bool within(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, double margin,
            const CollideOptions& options) {
  detail::require_length(margin, "margin");
  const auto cores = detail::ConvexShapes::of(a, b, options);
  if (!cores) return detail::shapes_within({a, pose_a, b, pose_b, options}, margin);
  if (detail::RodPair::suits(cores->a, cores->b)) {
    if (const auto found = detail::RodPair(cores->a, pose_a, cores->b, pose_b).within(margin))
      return *found;
  }
  // Boxes and spheres have closed forms, and a cache would only take memory.
  const bool simple = std::max(cores->a.kind, cores->b.kind) <= detail::Core::Kind::box;
  return detail::pieces_within(
      {cores->a, cores->b, {pose_a, pose_b}}, margin,
      detail::WarmStart::of_convex(simple ? nullptr : options.cache, a, b));
}

bool collide(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
             const CollideOptions& options) {
  return within(a, pose_a, b, pose_b, 0, options);
}

}  // namespace abut
