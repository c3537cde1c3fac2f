#pragma once

#include "curved/formula.hpp"
#include "curved/least_move.hpp"

namespace abut::detail {

/// How one side of a curved wall lies in the hull of some points.
struct WallBound {
  Truth truth = Truth::maybe;
  /// They hold all of that side within the hull, but for rounding.
  std::array<Fence, 7> fences{};
  int count = 0;
  /// About how far the fenced hull reaches beyond the wall. It may be infinite.
  double excess = infinity;
  Fence halves{};  ///< A cut that shrinks the excess on both its sides.
  /// A cut that parts what is near the wall from a greater part that is clear of it.
  std::optional<Fence> peel{};
};

/// `blur` bounds the rounding in the points.
WallBound bound_wall(const Wall& wall, bool outer, std::span<const Vec3> points, double blur);

}  // namespace abut::detail
