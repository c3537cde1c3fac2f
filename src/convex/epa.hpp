#pragma once

#include "convex/gjk.hpp"

namespace abut::detail {

/// Van den Bergen's expanding polytope, for cores that overlap or touch. It takes GJK's simplex and
/// plane, and leaves the plane of least overlap and a simplex whose `blend` is the point on it.
/// Returns a depth that the overlap is proved to have, or 0. Lengths are in the Difference's unit.
double expand_polytope(const Difference& difference, double precision, Simplex& simplex,
                       Plane& plane);

}  // namespace abut::detail
