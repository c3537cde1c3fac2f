#pragma once

#include "impact/findings.hpp"
#include "impact/mover.hpp"

namespace abut::detail {

/// A sweep that has been checked. It must outlive this.
struct CheckedSweep {
  /// Throws Error as `time_of_impact` does, with `name` before the field.
  CheckedSweep(const Sweep& given, const char* name);

  bool deforms() const { return sweep.end_shape.has_value(); }

  /// A box that holds all that is within `margin` by `until`. The shape is not empty.
  Aabb bounds(double margin, double until = 1) const;

  const Sweep& sweep;
  const Geometry* geometry;  ///< Null for the empty set.
  Mover mover;
};

void check_options(const ImpactOptions& options);

/// Every query on two sweeps comes here.
void find_impacts(const CheckedSweep& a, const CheckedSweep& b, const ImpactOptions& options,
                  Findings& findings);

}  // namespace abut::detail
