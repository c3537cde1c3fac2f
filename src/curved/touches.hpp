#pragma once

#include "convex/manifold.hpp"
#include "curved/gauge.hpp"

namespace abut::detail {

/// Where two cells face each other. The points are on the true surfaces, and the deepest is first.
struct CellTouch {
  double gap() const { return manifold.points[0].separation; }
  double excess() const { return a->excess + b->excess; }

  const Cell *a, *b;
  Manifold manifold;
  Witness deepest;
  bool is_exact;  ///< Whether finer cells would give no better point.
};

/// Points that span the places where the shapes are within `limit`, deepest first. Each dip has its
/// lowest point exactly, and there may be a few beyond the limit. Where Newton's method fails on
/// the deepest, a `thorough` search takes finer cells.
std::vector<CellTouch> find_touches(CellGauge& gauge, double limit, bool thorough = false);

/// The shapes' signed distance is at most this.
double proved_gap(const CellGauge& gauge, const Witness& witness, double tolerance);

}  // namespace abut::detail
