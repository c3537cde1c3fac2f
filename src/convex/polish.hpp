#pragma once

#include "convex/separation.hpp"

namespace abut::detail {

/// Newton's method on the direction, for cores that are curved. GJK's own points and normal are
/// only as good as the square root of its precision. `simplex` gives the pieces in contact, and is
/// replaced, along with `plane`, if they lead to a point where the normal is settled.
bool polish(const Difference& difference, Simplex& simplex, Plane& plane);

/// Polishes from the pieces and the normal in `memory`, and leaves the new ones there. Returns
/// whether that gave a gap, or a depth that is proved to within `precision` if that is not 0.
bool gap_from_pieces(const Difference& difference, double precision, SimplexMemory& memory,
                     CoreGap& gap);

/// The same, if the other core's nearest point is over the flat end of a cylinder or a cone.
bool gap_at_cap(const Difference& difference, double precision, CoreGap& gap);

/// Round sides that lie along each other touch in a line, on which Newton's method has no grip.
/// This betters `plane`, if it can, by a normal that is square to one axis and points at the other.
void try_parallel_sides(const Difference& difference, Plane& plane);

}  // namespace abut::detail
