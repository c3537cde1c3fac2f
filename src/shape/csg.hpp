#pragma once

#include "curved/formula.hpp"
#include "shape/geometry.hpp"

namespace abut::detail {

/// A solid that is no mesh, in its own frame. One that is flat is nowhere. Throws Error for a mesh
/// or a NURBS surface, in a compound too.
Formula formula_of(const Geometry& geometry);

}  // namespace abut::detail
