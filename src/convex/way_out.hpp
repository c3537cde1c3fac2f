#pragma once

#include <optional>

#include "convex/difference.hpp"

namespace abut::detail {

struct WayOut {
  Vec3 direction;  ///< Of unit length.
  double distance;
};

/// The shortest way out of a cylinder, a cone or an ellipsoid from a point inside it, to rounding
/// error. Null for a point outside, and for other cores.
std::optional<WayOut> way_out(const Core& core, Vec3 point);

/// A depth that the overlap is proved to have, by how far each of the two points that make `vertex`
/// lies inside the other's core, if that is curved or a box. It is in the Difference's unit.
double depth_at(const Difference& difference, const Vertex& vertex);

}  // namespace abut::detail
