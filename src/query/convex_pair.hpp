#pragma once

#include "simd/convex_walks.hpp"

// Chooses the method for two convex pieces: a closed form if they have one, then the SIMD search,
// and for what those leave in doubt the functions of separation.hpp.

namespace abut::detail {

/// What one pair of convex shapes carries from query to query.
struct ConvexMemory {
  SimplexMemory simplex;
  SurfaceMemory surface;
};

/// As convex_within. `memory` may be null.
bool pieces_within(const Difference& difference, double margin, ConvexMemory* memory);

/// As separate.
Separation separate_pieces(const Difference& difference, const SeparationGoal& goal,
                           ConvexMemory* memory);

}  // namespace abut::detail
