#pragma once

#include "convex/separation.hpp"

namespace abut::detail {

/// Newton's method on the direction, for cores that are curved. GJK's own points and normal are
/// only as good as the square root of its precision. `simplex` gives the pieces in contact, and is
/// replaced, along with `plane`, if they lead to a point where the normal is settled. Even if not,
/// `plane` may be bettered.
bool polish(const Difference& difference, Simplex& simplex, Plane& plane);

/// Polishes from the pieces and the normal in `memory`, and leaves the new ones there. Returns
/// whether that gave a gap, or a depth that is proved to within `precision` if that is not 0.
bool gap_from_pieces(const Difference& difference, double precision, SimplexMemory& memory,
                     CoreGap& gap);

/// The same, if the other core's nearest point is over the flat end of a cylinder or a cone.
bool gap_at_cap(const Difference& difference, double precision, CoreGap& gap);

}  // namespace abut::detail
