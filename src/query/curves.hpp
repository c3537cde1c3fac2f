#pragma once

#include <optional>

#include "abut/curves.hpp"
#include "query/leaves.hpp"

namespace abut::detail {

/// The curves of two leaves, in either order. None unless one is a NURBS surface, and the other is
/// one too or is a solid that is no mesh and is not flat.
std::optional<Curves> traced_curves(const Leaflet& a, const Leaflet& b, Tolerance tolerance,
                                    Counters& counters);

}  // namespace abut::detail
