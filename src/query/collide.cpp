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
  if (CurvedPair::suits(a, b)) return shapes.curved(a, b).within(margin, false).value;
  bool found = false;
  visit_pieces(a, b, shapes.search(margin), [&](const PiecePair& pair) {
    found = pair.within(margin);
    return found ? -infinity : margin;
  });
  return found || buried_convex(a, b, shapes.counters());
}

bool shapes_within(const ShapePair& shapes, double margin) {
  bool found = false;
  shapes.for_leaves(margin, [&](const Leaflet& first, const Leaflet& second, bool) {
    found = leaves_within(shapes, first, second, margin);
    return found ? -1 : margin;
  });
  return found;
}

[[gnu::noinline]] bool searched_within(const Shape& a, const Pose& pose_a, const Shape& b,
                                       const Pose& pose_b, double margin,
                                       const CollideOptions& options) {
  const auto cores = ConvexShapes::of(a, b);
  if (!cores) return shapes_within({a, pose_a, b, pose_b, options}, margin);
  ConvexShapes::admit(options);
  // Boxes and spheres have closed forms, and a cache would only take memory.
  const bool simple = std::max(cores->a.kind, cores->b.kind) <= Core::Kind::box;
  return pieces_within({cores->a, cores->b, {pose_a, pose_b}}, margin,
                       WarmStart::of_convex(simple ? nullptr : options.cache, a, b));
}

[[gnu::always_inline]] inline bool any_within(const Shape& a, const Pose& pose_a, const Shape& b,
                                              const Pose& pose_b, double margin,
                                              const CollideOptions& options) {
  if (const auto rods = ConvexShapes::of(a, b); rods && RodPair::suits(rods->a, rods->b)) {
    if (const auto found = RodPair(rods->a, pose_a, rods->b, pose_b).within(margin)) {
      ConvexShapes::admit(options);
      return *found;
    }
  }
  return searched_within(a, pose_a, b, pose_b, margin, options);
}

}  // namespace
}  // namespace abut::detail

namespace abut {

bool within(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, double margin,
            const CollideOptions& options) {
  detail::require_length(margin, "margin");
  return detail::any_within(a, pose_a, b, pose_b, margin, options);
}

bool collide(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
             const CollideOptions& options) {
  return detail::any_within(a, pose_a, b, pose_b, 0, options);
}

}  // namespace abut
