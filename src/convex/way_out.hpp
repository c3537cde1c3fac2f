#pragma once

#include <optional>

#include "convex/core.hpp"

namespace abut::detail {

struct WayOut {
  Vec3 direction;  ///< Of unit length.
  double distance;
};

/// The shortest way out of a cylinder, a cone or an ellipsoid from a point inside it, to rounding
/// error. Null for a point outside, and for other cores.
std::optional<WayOut> way_out(const Core& core, Vec3 point);

}  // namespace abut::detail
