#pragma once

#include <optional>

#include "dynamics/offcut.hpp"
#include "query/leaves.hpp"
#include "query/parting.hpp"

// What two meshes share, with no need of a winding or an inside. All is in a's frame.

namespace abut::detail {

/// A short move of b that parts two meshes, along the normal of a triangle that meets the other
/// mesh. It is within about 1% of the shortest such. None if no such move parts them.
std::optional<Move> quick_parting(const Leaflet& a, const Leaflet& b);

/// Sums the columns that stand on a triangle of b and end at one of a, which `way_out` would take
/// it past. Turns that to the mean normal of their ends, if it parts the meshes sooner.
VolumeSum columns_between(const Leaflet& a, const Leaflet& b, Move& way_out, Offcut& offcut);

}  // namespace abut::detail
