#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "abut/shape.hpp"

// How a soup's triangles join. Corners are the same if they are at exactly the same position.

namespace abut::detail {

/// For each triangle, the number of the connected piece that it is in. Pieces are numbered in the
/// order of their first triangles.
std::vector<std::uint32_t> find_pieces(std::span<const Vec3> vertices,
                                       std::span<const Triangle> triangles);

/// A connected piece of a closed mesh.
using Shell = std::uint32_t;

/// For a triangle that bounds nothing: it repeats another, or two of its corners are the same.
inline constexpr Shell no_shell = ~Shell{0};

struct Closure {
  std::optional<std::array<Vec3, 2>> open_edge;  ///< An edge of a hole, if there is one.
  std::vector<Shell> shell_of_triangle;          ///< Filled if there is none.
};

/// A mesh is closed if every stretch of edge belongs to an even number of triangles, whatever
/// their winding. T-joints that lie exactly on their edge are closed.
Closure find_closure(std::span<const Vec3> vertices, std::span<const Triangle> triangles);

}  // namespace abut::detail
