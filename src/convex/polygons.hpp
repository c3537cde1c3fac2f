#pragma once

#include <vector>

#include "abut/shape.hpp"

namespace abut::detail {

/// A face of a polytope, whose corners run anticlockwise about its outward unit normal.
struct Polygon {
  Vec3 normal;
  std::vector<std::uint32_t> corners;
};

/// The faces of a surface that `quickhull` made, merged where they are flat to within `flatness`,
/// and with no corner in the middle of an edge. They meet edge to edge. A flat hull has two. A
/// segment or a point has one, with two corners or one, and no normal.
std::vector<Polygon> polygons_of(const MeshData& surface, double flatness);

/// The point from `from` to `to` that is nearest to `point`.
Vec3 nearest_on_segment(Vec3 point, Vec3 from, Vec3 to);

}  // namespace abut::detail
