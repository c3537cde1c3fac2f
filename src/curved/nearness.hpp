#pragma once

#include "curved/gauge.hpp"

namespace abut::detail {

struct NearGoal {
  double tolerance = 0;
  double enough = 0;         ///< Stop at points that are within this, plus the tolerance.
  double beyond = infinity;  ///< Further than this, `lower` alone is wanted.
  bool polish = false;       ///< Whether the points should be as accurate as the distance.
  int most_steps = 300'000;
};

/// The distance lies in [lower, upper]. Neither is below zero.
struct Nearness {
  double lower = infinity, upper = infinity;
  std::optional<Witness> witness{};  ///< What gives `upper`.
  Vec3 suspect{};                    ///< A point of the cells that give `lower`.
};

/// Branch and bound, best first, on pairs of cells.
Nearness search_nearest(CellGauge& gauge, const NearGoal& goal);

/// The finest tolerance that rounding lets a search reach.
inline double finest_tolerance(const CellGauge& gauge) { return 32 * gauge.error; }

}  // namespace abut::detail
