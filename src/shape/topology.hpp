#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "abut/shape.hpp"

// Whether a soup's triangles leave a gap. Corners are the same if they are at exactly the same
// position.

namespace abut::detail {

enum class FaceRole : std::uint8_t {
  spare,  ///< It repeats another, or two of its corners are the same.
  bounds,
  bounds_both_ways,  ///< A spare one repeats it with the other winding.
};

struct Closure {
  std::optional<std::array<Vec3, 2>> open_edge;  ///< An edge of a hole, if there is one.
  std::vector<Triangle> faces;                   ///< If there is none: the triangles, welded,
  std::vector<FaceRole> roles;                   ///< and what each does.
};

/// A mesh is closed if every stretch of edge belongs to an even number of triangles, whatever
/// their winding. T-joints that lie exactly on their edge are closed.
Closure find_closure(std::span<const Vec3> vertices, std::span<const Triangle> triangles);

}  // namespace abut::detail
