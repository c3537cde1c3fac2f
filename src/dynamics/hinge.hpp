#pragma once

#include "abut/simulation.hpp"
#include "dynamics/figure.hpp"

namespace abut::detail::rigid {

/// What a joint carries from step to step.
struct HingeMemory {
  double position = 0;
  std::array<double, 7> forces{};  ///< Of its drives in the last solve, by Hinge::Role.
  Vec3 pull{};                     ///< The force that held it together then.
  Twist impulse{};                 ///< On b about the anchor, since the step began.
  Twist load{};                    ///< That, over the time of the last step.
};

/// A joint of any type, as the simulation holds it.
struct Hinge {
  /// Of a drive. A ball joint has three springs.
  enum Role : std::uint8_t { lower, upper, cone, motor, spring };

  /// Throws Error as Simulation::add_joint does, for all but its bodies.
  static void check(const Joint& joint);

  Hinge(JointId name, const Joint& given, const Frame& of_a, const Frame& of_b, Vec3 anchor);

  JointId id;
  Joint joint;
  std::uint32_t a, b;
  Vec3 anchor_a, anchor_b;  ///< Each in its body's own frame,
  Mat3 axes_a, axes_b;      ///< and so are these rows, the first along the axis.
  HingeMemory memory{};
};

/// A joint between two frames. Its rows are for bodies that are numbered `a` and `b`.
class HingePose {
 public:
  HingePose(const Hinge& hinge, const Frame& of_a, const Frame& of_b, std::uint32_t a = 0,
            std::uint32_t b = 1);

  /// Of the ways that it forbids the bodies to move: how many, and how far they have.
  int count() const;
  std::array<double, 6> errors() const;
  void add_rows(std::vector<Row>& rows) const;

  /// Of all that are whole turns apart, the nearest to `before`.
  double position(double before) const;
  Row position_row() const;

  /// The angle between the two bodies' axes.
  double lean() const;
  Row lean_row() const;

  /// How far a ball joint is turned from its spring's rest.
  Vec3 strain() const;
  double spring_energy(double position) const;

  Row turning_row(Vec3 axis) const { return {a_, b_, {{}, -axis}, {{}, axis}}; }

  Vec3 arm_a() const { return arm_a_; }  ///< To b's anchor, as is the next.
  Vec3 arm_b() const { return arm_b_; }

 private:
  Row sliding_row(Vec3 direction) const {
    return {a_, b_, Twist::acting(-direction, arm_a_), Twist::acting(direction, arm_b_)};
  }

  const Joint* joint_;
  std::uint32_t a_, b_;
  Vec3 arm_a_, arm_b_, offset_;  // The last is from a's anchor to b's.
  Mat3 axes_a_, axes_b_;         // As rows, in the world.
};

}  // namespace abut::detail::rigid
