#pragma once

#include "cloth/touch.hpp"
#include "convex/stencil.hpp"
#include "tree/quad.hpp"

namespace abut::detail::drape {

/// As nearest_in_stencil, with no branches and in a quarter of the time. A step that is far shorter
/// than the edges loses its direction, so it steers and never proves.
StencilGap rough_nearest(StencilKind kind, const StencilPoints& points);

/// A vertex and a face, or two edges, of cloth.
struct Meeting {
  StencilPoints points(std::span<const Vec3> places) const {
    return {places[particle[0]], places[particle[1]], places[particle[2]], places[particle[3]]};
  }

  StencilGap nearest(std::span<const Vec3> places) const {
    return rough_nearest(kind, points(places));
  }

  /// The least height of the second side above the first, along the normal.
  double clearance(std::span<const Vec3> places) const {
    const Vec3 base = places[particle[0]];
    const auto height = [&](int i) { return dot(normal, places[particle[i]] - base); };
    const double second = height(1), far = std::min(height(2), height(3));
    return kind == StencilKind::vertex_face ? std::min(second, far) : far - std::max(second, 0.0);
  }

  Touch touch(const std::array<double, 4>& weight) const {
    return {.particle = particle, .weight = weight, .count = 4, .normal = normal};
  }

  std::array<Index, 4> particle{};
  StencilKind kind{};
  bool pressed = false;  ///< Whether they were touching when last looked at.
  double thickness = 0;
  Vec3 normal{};  ///< From the first side to the second, when last looked at.
};

/// The touch that they will soon make, if any. It is their turn to be looked at.
std::optional<Touch> foresee_touch(Meeting& meeting, const Fabric& fabric, const Outlook& outlook);

}  // namespace abut::detail::drape
