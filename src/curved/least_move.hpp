#pragma once

#include <optional>
#include <span>

#include "math/vector.hpp"

namespace abut::detail {

/// The points x with normal · x <= level, for a unit normal.
struct Fence {
  Vec3 normal;
  double level;
};

/// The shortest vector that is within all the fences, to rounding error. Null if there is none.
std::optional<Vec3> least_move(std::span<const Fence> fences);

}  // namespace abut::detail
