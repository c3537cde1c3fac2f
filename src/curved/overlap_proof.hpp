#pragma once

#include "abut/query.hpp"
#include "curved/gauge.hpp"

namespace abut::detail {

/// A point, in a's frame, at which the shapes are proved to meet: it is well inside one and on or
/// in the other, or two surfaces cross within rounding error of it. Shapes that only touch have
/// none.
std::optional<Vec3> prove_overlap(CellGauge& gauge);

/// As `is_empty`, for a curved shape.
Verdict find_emptiness(Cells& cells);

}  // namespace abut::detail
