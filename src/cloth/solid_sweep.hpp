#pragma once

#include "cloth/solid_touches.hpp"

namespace abut::detail::drape {

struct SolidHit {
  Index triangle, solid;
  Impact impact;  ///< The solid is its a.
};

/// Continuous collision of a patch with a fender. It adds the first hit of each triangle that has
/// one, among those with a particle that is `changed`. If that is empty, all are.
void sweep_patch(const Fabric& fabric, const Patch& patch, std::span<const Vec3> start,
                 std::span<const Vec3> end, std::span<const std::uint8_t> changed,
                 const Fender& fender, std::vector<SolidHit>& hits);

}  // namespace abut::detail::drape
