#pragma once

#include "clash/depth.hpp"

namespace abut::detail {

/// A point where two surfaces cut through each other, so that no shift of `tolerance` uncrosses
/// them there. Surfaces that rest on each other, or overlap by less, have none.
std::optional<Vec3> find_cut(const PosedMesh& a, const PosedMesh& b, double tolerance);

}  // namespace abut::detail
