#pragma once

#include "math/turning.hpp"
#include "shape/convex.hpp"
#include "shape/halfspace.hpp"
#include "shape/mesh.hpp"

namespace abut::detail {

/// A frame on a body whose origin goes in a straight line while the body turns steadily about it.
struct Mover {
  /// Throws Error as `time_of_impact` does, with `name` before the field.
  static Mover of(const Sweep& sweep, const char* name);

  /// The frame's axes, as columns, and its origin from the body's. Both are along the world's axes.
  struct Stance {
    Mat3 axes{};
    Vec3 arm{};
  };

  bool spins() const { return spin != Vec3{}; }

  Stance at(double time) const {
    if (!spins() || time == 0) return start;
    const Mat3 turn = turn_of(spin * time);
    return {turn * start.axes, turn * start.arm};
  }

  /// One of the frame's points, from the body's origin, at time 0.
  Vec3 arm_to(Vec3 point) const { return start.arm + start.axes * point; }

  /// Another frame on the same body, at `inner` in this one.
  Mover carrying(const Pose& inner) const {
    return {origin, velocity, spin, {start.axes * rotation_of(inner), arm_to(inner.xyz())}};
  }

  /// How far a computed place may be from the true one, or from that under a rounded Pose, for
  /// points within `reach` of the frame's origin. A spin that comes from two poses errs by their
  /// matrices' defects, and the angle's own rounding grows with it.
  double error(double reach) const {
    const double turning = spins() ? 256 + 16 * sum_norm(spin) : 32;
    return roundoff *
           (turning * (reach + sum_norm(start.arm)) + 4 * (sum_norm(origin) + sum_norm(velocity)));
  }

  Vec3 origin{}, velocity{}, spin{};
  Stance start{};
};

/// A triangle whose corners go in straight lines, in the world.
struct MovingTriangle {
  std::array<Corners, 2> at;
  Triangle corners;
  Feature feature;
  std::uint8_t owned;  ///< As in Wiring::owners.
  double error;        ///< The most that a pose's rounding has moved a corner.
};

/// A shape that is no compound, or a triangle, on its way.
struct MovingLeaf {
  static MovingLeaf of(const Geometry& geometry, const Mover& mover, std::uint32_t part = 0) {
    const bool convex = geometry.kind() == Convex::own_kind;
    return {&geometry, convex ? &geometry.as<Convex>().core() : nullptr, mover, {part, 0}};
  }

  template <class Derived>
  const Derived* as() const {
    const bool fits = geometry != nullptr && geometry->kind() == Derived::own_kind;
    return fits ? &geometry->as<Derived>() : nullptr;
  }

  /// A ball that holds it, in the mover's frame.
  Vec3 centre() const;
  double radius() const;

  /// A wheel that spins on its own axle stays where it is, to within this, which is no more than
  /// the mover's error. None for any other shape or motion.
  std::optional<double> wobble_in_place() const;

  const Geometry* geometry = nullptr;  ///< Null for a triangle or a box of a tree.
  const Core* core = nullptr;          ///< If it is convex.
  Mover mover{};
  Feature feature{};
  Triangle corners{};
  /// If it deforms: how far each corner of the core goes in the mover's frame, which doesn't spin.
  /// The core's box then holds it throughout.
  const Corners* creep = nullptr;
  const MovingTriangle* deforming = nullptr;
};

struct TimeSpan {
  double from = 0, until = 1;
};

/// The part of `span` in which balls around the two are within `margin`.
std::optional<TimeSpan> time_in_reach(const MovingLeaf& a, const MovingLeaf& b, TimeSpan span,
                                      double margin);

/// A box that holds all that is ever within `margin` of a shape that does not deform.
Aabb swept_bounds(const Geometry& geometry, const Mover& mover, double margin);

}  // namespace abut::detail
