#pragma once

#include "curved/gauge.hpp"

namespace abut::detail {

/// Moves two points to where the line between them is normal to both shapes, whether those are
/// apart or overlap. Null if Newton's method does not get there.
std::optional<Witness> kiss(const CellGauge& gauge, const Witness& start);

}  // namespace abut::detail
