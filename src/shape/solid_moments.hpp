#pragma once

#include "curved/formula.hpp"
#include "shape/moments.hpp"

namespace abut::detail {

/// Of a solid that `bounds` hold. Where an expression is undefined there is material.
Moments solid_moments(const Formula& formula, const Aabb& bounds);

}  // namespace abut::detail
