#pragma once

#include <span>
#include <vector>

#include "abut/shape.hpp"

namespace abut::detail {

using Index = std::uint32_t;
inline constexpr Index no_index = ~Index{0};

/// The triangles, with each corner renamed to the first vertex at exactly its position.
std::vector<Triangle> welded(std::span<const Vec3> vertices, std::span<const Triangle> triangles);

/// Welds the triangles, and drops the vertices that they then leave unused.
std::vector<Triangle> compacted(std::vector<Vec3>& vertices, std::span<const Triangle> given);

}  // namespace abut::detail
