#pragma once

#include "query/mesh_pair.hpp"

// The exact queries on meshes alone. A warm start may be null.

namespace abut::detail {

bool meshes_within(MeshPair& pair, double margin, WarmStart* warm);

/// Null if they are further apart than `limit`.
std::optional<Distance> mesh_distance(MeshPair& pair, double limit, Tolerance tolerance,
                                      WarmStart* warm);

Intersection mesh_intersection(MeshPair& pair, bool with_segments);

/// The pair is one mesh, twice in the same place.
Intersection mesh_self_intersection(MeshPair& pair, bool with_segments);

std::optional<RayHit> cast_at_mesh(const Mesh& mesh, const Pose& pose, const Ray& ray, double limit,
                                   Counters& counters);

}  // namespace abut::detail
