#pragma once

#include "tree/box_tree.hpp"

namespace abut::detail {

/// The same groups of triangles, in boxes with the same axes, around other vertices. It takes
/// linear time. The arguments are those of `build_box_tree`.
BoxTree<float> refit_box_tree(const BoxTree<float>& old, std::span<const Vec3> vertices,
                              std::span<const Triangle> triangles, const Aabb& bounds, int threads);

/// The area of all the boxes, over that of the triangles and their bounds. The work of a query
/// grows with it, and a change of scale leaves it as it is.
double looseness(const BoxTree<float>& tree);

}  // namespace abut::detail
