#pragma once

#include <array>

#include "abut/clash.hpp"
#include "clash/depth.hpp"

namespace abut::detail {

/// Sorts out a pair whose distance is within the tolerance. `clash` arrives as touching, with its
/// distance and a point, and leaves with its class and depth. `boxes` are the parts' world bounds.
void classify(const std::array<PosedMesh, 2>& parts, const std::array<Aabb, 2>& boxes,
              double tolerance, Clash& clash);

}  // namespace abut::detail
