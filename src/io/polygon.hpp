#pragma once

#include <cstdint>
#include <span>

#include "abut/shape.hpp"

namespace abut::detail {

enum class Outline {
  simple,    ///< The triangles cover the polygon and nothing else.
  warped,    ///< Far from flat, and crossed as seen from above: one surface that it bounds.
  crossed,   ///< Flat, and it crosses itself. The triangles are of no use.
  too_hard,  ///< The limit on work was reached. The triangles are of no use.
};

/// Splits a polygon of n >= 3 `corners` into n - 2 `triangles` with the same winding. It may be
/// concave, touch itself, and have repeated or collinear corners. A convex one gives the fan from
/// its first corner.
Outline triangulate(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners,
                    std::span<Triangle> triangles);

}  // namespace abut::detail
