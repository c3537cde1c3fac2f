#pragma once

#include "curved/formula.hpp"
#include "dynamics/offcut.hpp"

namespace abut::detail {

/// A place where two solids press on each other.
struct CurvedDent {
  Vec3 point, normal;
  double depth;
  VolumeSum sum{};
};

/// Shares out the volume of a solid's part in `box`, each piece to the nearest dent. It is exact
/// for planes, and otherwise right to a few percent, even for a thin layer, unless that takes
/// thousands of pieces. There must be a dent.
void share_out(const Formula& solid, const Aabb& box, std::span<CurvedDent> dents);

}  // namespace abut::detail
