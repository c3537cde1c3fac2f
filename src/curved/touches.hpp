#pragma once

#include "convex/manifold.hpp"
#include "curved/gauge.hpp"

namespace abut::detail {

/// Where two cells face each other. The points are on the true surfaces, and the deepest is first.
struct CellTouch {
  const Cell *a, *b;
  Manifold manifold;
  Witness deepest;
  double breadth;  ///< Of the finer cell that is not exact. Zero if both are.
};

/// Points that span the places where the shapes are within `limit`, deepest first. Each dip has its
/// lowest point exactly, and there may be a few beyond the limit.
std::vector<CellTouch> find_touches(CellGauge& gauge, double limit);

/// The shapes' signed distance is at most this.
double proved_gap(const CellGauge& gauge, const Witness& witness, double tolerance);

}  // namespace abut::detail
