#pragma once

#include "convex/difference.hpp"
#include "dynamics/offcut.hpp"

namespace abut::detail {

/// Appends planes that bound a convex shape with volume, in the frame where it has `placing`. The
/// first faces the unit vector `toward`, in that frame. Those of a polytope are exact. Those of a
/// round shape are tangents, spread over the part that is within `depth` of the first.
void add_blades(const Core& core, const Placing& placing, Vec3 toward, double depth,
                std::vector<Blade>& blades);

}  // namespace abut::detail
