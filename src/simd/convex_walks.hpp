#pragma once

#include <optional>

#include "convex/separation.hpp"

// GJK and the expanding polytope for the usual, well-shaped case. They steer by plain floating
// point and then prove their answer. If they cannot, they say so and leave their simplex in the
// memory, for the functions of separation.hpp to go on from. Lengths are in the Difference's unit.

namespace abut::detail {

/// A closed surface of triangles around the origin, with its corners in a Difference.
struct SurfaceMemory {
  static constexpr int most_vertices = 32;

  int vertex_count = 0, facet_count = 0;
  std::array<Pieces, most_vertices> vertices;
  std::array<std::array<std::uint8_t, 3>, 2 * std::size_t{most_vertices}> facets;
};

/// Whether the cores are within `limit`, if that can be proved.
std::optional<bool> quick_within(const Difference& difference, double limit, SimplexMemory& memory);

struct QuickGoal {
  double precision;  ///< Of a depth. Distances are found to rounding error.
  double beyond;     ///< Further than this, the plane alone is wanted.
  bool depth;
};

/// Returns whether `gap` is set. `surface` may be null.
bool quick_gap(const Difference& difference, const QuickGoal& goal, SimplexMemory& memory,
               SurfaceMemory* surface, CoreGap& gap);

}  // namespace abut::detail
