#pragma once

#include "cloth/drapery.hpp"
#include "impact/mover.hpp"

namespace abut::detail::drape {

/// A small rigid motion: of a solid's centre, and about it.
struct Nudge {
  Vec3 at(Vec3 arm) const { return shift + cross(turn, arm); }
  Nudge operator+(const Nudge& other) const { return {shift + other.shift, turn + other.turn}; }
  Nudge operator*(double scale) const { return {shift * scale, turn * scale}; }

  Vec3 shift{}, turn{};
};

/// An obstacle on its way through a step. It follows its given path until cloth pushes it.
/// Only those that `comes_near` lets through take part, so no shape is empty.
class Solid {
 public:
  explicit Solid(const Obstacle& given);

  bool has_mass() const { return obstacle->inverse_mass > 0; }
  Vec3 centre_at(const Pose& place) const {
    return place.apply(has_mass() ? obstacle->centre : Vec3{});
  }
  Vec3 centre() const { return centre_at(pose); }

  /// False proves that on its path it stays further than `margin` from the region.
  bool comes_near(const Aabb& region, double margin) const;

  /// Where its path has it, at a share of the step.
  Pose planned(double share) const;

  /// The way from one pose to another.
  Nudge between(const Pose& from, const Pose& to) const;

  Pose nudged(const Nudge& nudge) const;

  /// How far a point moves along a unit direction for a push of 1 there.
  double give(Vec3 arm, Vec3 direction) const {
    const Vec3 lever = cross(arm, direction);
    return obstacle->inverse_mass + dot(lever, obstacle->inverse_inertia * lever);
  }

  /// A push is a mass times a length. This one acts over `seconds`.
  void push(Vec3 arm, Vec3 amount, double seconds) {
    const Vec3 moment = cross(arm, amount);
    const Nudge nudge{amount * obstacle->inverse_mass, obstacle->inverse_inertia * moment};
    moved = moved + nudge;
    pace = pace + nudge;
    impulse = impulse + Nudge{amount, moment} * (1 / seconds);
    disturbed = true;
  }

  /// The velocity that cloth has added.
  Nudge gained() const {
    return {impulse.shift * obstacle->inverse_mass, obstacle->inverse_inertia * impulse.turn};
  }

  const Obstacle* obstacle;
  double root_friction;
  Pose pose;
  Nudge moved;  ///< From `pose`, since touches were last found.
  Nudge pace;   ///< In the last substep.
  Nudge impulse;
  bool disturbed = false;

 private:
  Mover path_;
};

}  // namespace abut::detail::drape
