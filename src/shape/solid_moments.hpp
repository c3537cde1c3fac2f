#pragma once

#include "curved/formula.hpp"
#include "shape/moments.hpp"

namespace abut::detail {

/// Of the solid's share of `bounds`. Where an expression is undefined there is material.
Moments solid_moments(const Formula& formula, const Aabb& bounds);

}  // namespace abut::detail
