#pragma once

#include "cloth/solid_sweep.hpp"
#include "cloth/stride.hpp"

namespace abut::detail::drape {

/// Where everything was as a stride began, all clear of each other.
struct Outset {
  std::span<const Vec3> places;
  std::span<const Solid> solids;
};

/// Changes the end of a stride until continuous collision finds no hit on the straight way there:
/// by impulses, then by moving what still hits as rigid zones, and last by stopping those (Bridson,
/// Fedkiw and Anderson 2002). It fails only where a solid that cloth cannot move runs into a zone
/// that has stopped.
std::optional<Failure> guard_stride(const Fabric& fabric, const Outset& outset, double seconds,
                                    SelfSweep& self, Motion& motion, std::span<Solid> solids);

}  // namespace abut::detail::drape
