#pragma once

#include <array>
#include <optional>

#include "abut/query.hpp"
#include "math/vector.hpp"

// A vertex and a face, or two edges, whose four points move in straight lines. Any of them may
// coincide. The first side is a: point 0, or points 0 and 1.

namespace abut::detail {

enum class StencilKind { vertex_face, edge_edge };

using StencilPoints = std::array<Vec3, 4>;

struct StencilGap {
  Vec3 step;  ///< From a to b. It is square to their nearest parts, however short it is.
  /// Of the four points in `step`. Those of a sum to -1, and those of b to 1.
  std::array<double, 4> weight;
};

/// The points must be small enough for fourth powers of their differences not to overflow.
StencilGap nearest_in_stencil(StencilKind kind, const StencilPoints& points);

struct Stencil {
  StencilKind kind;
  StencilPoints start, end;
};

struct StencilGoal {
  double thickness = 0;
  Tolerance tolerance{};
  double limit = 1;  ///< A later time is of no interest. It changes no answer that is given.
};

/// The time, point and normal at which they first come within the thickness. It is never late, and
/// none is a proof, in real arithmetic on these doubles.
std::optional<Impact> stencil_impact(const Stencil& stencil, const StencilGoal& goal);

/// While a gap is within the tolerance, a search gets this many more steps to close or clear it.
inline constexpr int patience = 32;

}  // namespace abut::detail
