#include "impact/mover.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "math/require.hpp"

namespace abut::detail {
namespace {

// Well above the rounding in a ball's place, and the gaps that a search takes for contact.
constexpr double ball_padding = 0x1p-32;

// A ball that goes in a straight line: its centre is on the axis of the spin.
struct Orbit {
  Orbit(const Mover& mover, Vec3 own_centre, double own_radius) {
    const Vec3 arm = mover.arm_to(own_centre);
    const Vec3 axis = mover.spins() ? unit(mover.spin) : Vec3{};
    centre = mover.spins() ? axis * dot(axis, arm) : arm;
    radius = own_radius + length(arm - centre);
    radius += ball_padding * (radius + sum_norm(arm)) + 16 * mover.error(radius + sum_norm(arm));
  }

  Vec3 centre;  // From the body's origin.
  double radius;
};

}  // namespace

Mover Mover::of(const Sweep& sweep, const char* name) {
  Mover mover{sweep.pose.xyz(), {}, {}, {rotation_of(sweep.pose)}};
  if (sweep.velocity) {
    if (sweep.end_pose) throw Error(fmt::format("{}end_pose and velocity are both given", name));
    mover.velocity = sweep.velocity->linear;
    mover.spin = sweep.velocity->angular;
    if (!in_range(mover.velocity))
      reject_point(mover.velocity, fmt::format("{}velocity.linear", name));
    if (!in_range(mover.spin)) reject_point(mover.spin, fmt::format("{}velocity.angular", name));
    if (constexpr double most_spin = 1e9; length(mover.spin) > most_spin) {
      throw Error(fmt::format("{}velocity.angular must be at most {} radians, not {}", name,
                              most_spin, length(mover.spin)));
    }
  } else if (sweep.end_pose) {
    mover.velocity = sweep.end_pose->xyz() - mover.origin;
    mover.spin = spin_between(sweep.pose, *sweep.end_pose);
  }
  if (max_norm(mover.spin) < least_size) mover.spin = {};
  return mover;
}

Vec3 MovingLeaf::centre() const {
  if (core != nullptr) return core->centre;
  if (as<Mesh>() != nullptr) return as<Mesh>()->tree().extent.centre;
  const Aabb& box = geometry->own_bounds();
  return is_bounded(box) ? (box.lo + box.hi) / 2 : Vec3{};
}

double MovingLeaf::radius() const {
  if (core != nullptr) return length(core->half) + core->radius;
  const Aabb& box = geometry->own_bounds();
  return length(highest(box.hi - centre(), centre() - box.lo));
}

std::optional<double> MovingLeaf::wobble_in_place() const {
  if (core == nullptr || !mover.spins()) return std::nullopt;
  const bool round =
      core->kind <= Core::Kind::segment || (core->is_curved() && core->half.x == core->half.y);
  if (!round) return std::nullopt;
  const Vec3 axis = unit(mover.spin), own_axis = transposed(mover.start.axes).row[2];
  const double wobble =
      std::min(2.0, length(mover.spin)) * (length(cross(mover.arm_to(core->centre), axis)) +
                                           2 * core->reach * length(cross(own_axis, axis)));
  return wobble <= mover.error(core->reach + core->radius) ? std::optional(wobble) : std::nullopt;
}

std::optional<TimeSpan> time_in_reach(const MovingLeaf& a, const MovingLeaf& b, TimeSpan span,
                                      double margin) {
  if (a.radius() == infinity || b.radius() == infinity) return span;
  const Orbit first(a.mover, a.centre(), a.radius()), second(b.mover, b.centre(), b.radius());
  Vec3 offset = (b.mover.origin - a.mover.origin) + (second.centre - first.centre);
  Vec3 drift = b.mover.velocity - a.mover.velocity;
  double reach = first.radius + second.radius + margin;
  const double size = sum_norm(offset) + sum_norm(drift) + reach + least_size;
  const double scale = normaliser(size);
  offset = offset * scale;
  drift = drift * scale;
  reach = (reach + 0x1p-40 * size) * scale;
  const double speed_squared = dot(drift, drift);
  if (speed_squared < 0x1p-100) return length(offset) <= reach ? std::optional(span) : std::nullopt;
  const double nearest = -dot(offset, drift) / speed_squared,
               miss = length(offset + drift * nearest);
  if (miss > reach) return std::nullopt;
  const double half = std::sqrt((reach - miss) * (reach + miss) / speed_squared);
  span = {std::max(span.from, nearest - half), std::min(span.until, nearest + half)};
  return span.from <= span.until ? std::optional(span) : std::nullopt;
}

// A point strays from the chord of its arc by at most an eighth of its acceleration.
Aabb swept_bounds(const Geometry& geometry, const Mover& mover, double margin) {
  const Aabb& own = geometry.own_bounds();
  if (!is_bounded(own)) return all_space;
  const Orbit orbit(mover, (own.lo + own.hi) / 2, length(own.hi - own.lo) / 2);
  const double reach = sum_norm(own.lo) + sum_norm(own.hi) + sum_norm(mover.start.arm);
  const double room = margin + ball_padding * (margin + reach) + 16 * mover.error(reach);
  Aabb ends = empty_box, centres = empty_box;
  for (const double time : {0.0, 1.0}) {
    const Mover::Stance stance = mover.at(time);
    const Vec3 origin = mover.origin + mover.velocity * time;
    ends = joined(ends, moved_box(own, stance.axes, origin + stance.arm));
    centres = including(centres, origin + orbit.centre);
  }
  ends = widened(ends, room + dot(mover.spin, mover.spin) * orbit.radius / 8);
  centres = widened(centres, room + orbit.radius);
  return {highest(ends.lo, centres.lo), lowest(ends.hi, centres.hi)};
}

}  // namespace abut::detail
