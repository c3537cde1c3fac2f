#pragma once

#include <vector>

#include "support/specimens.hpp"

// Plain geometry on the triangles of polyhedra, which shares no query code with the library.

namespace abut::testing {

/// The first `count` hard convex encounters in which both shapes are boxes or hulls.
std::vector<ConvexEncounter> hard_polyhedral_encounters(int count);

/// A shape's tessellation, in the world.
MeshData placed_surface(const Shape& shape, const Pose& pose);

/// The least distance over every vertex and triangle and every pair of edges. It is the distance
/// between the surfaces unless they cross.
double least_feature_distance(const MeshData& a, const MeshData& b);

/// Moore and Wilhelms's test on two solid convex surfaces: whether a vertex, a stretch of an edge
/// or a face's centroid of one is at least `depth` under every face of the other. `depth` may be
/// negative.
bool moore_wilhelms_overlap(const MeshData& a, const MeshData& b, double depth);

}  // namespace abut::testing
