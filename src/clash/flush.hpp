#pragma once

#include <optional>

#include "clash/depth.hpp"
#include "query/mesh_pair.hpp"

// Most mates are flush faces. They are the slowest case for an exact distance and for a search of
// the depth, since every facing pair of triangles ties, but one plane settles them.

namespace abut::detail {

/// A place where two surfaces cross, or are within a `gap` of the size of rounding error.
std::optional<CommonPoint> find_touch(const PosedMesh& a, const PosedMesh& b, double gap);

/// Whether a plane through `touch` was found that neither mesh crosses by more than `slack`, and
/// that each reaches further than `height` from on its own side.
bool rest_on_one_plane(const PosedMesh& a, const PosedMesh& b, const CommonPoint& touch,
                       double slack, double height);

/// Of any length, in the world.
Vec3 normal_of(const PosedMesh& part, std::uint32_t triangle);

}  // namespace abut::detail
