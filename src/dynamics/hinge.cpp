#include "dynamics/hinge.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "math/require.hpp"
#include "math/turning.hpp"
#include "world/bodies.hpp"

namespace abut::detail::rigid {

void Hinge::check(const Joint& joint) {
  const auto require_finite = [](double value, std::string_view field) {
    if (!in_range(value)) reject_number(value, field);
  };
  if (joint.a == joint.b) throw Error("a and b must be two bodies, not one");
  if (joint.anchor) require_point(*joint.anchor, "anchor");
  require_point(joint.axis, "axis");
  if (joint.axis == Vec3{}) throw Error("axis must not be zero");
  require_length(joint.spring.stiffness, "spring.stiffness");
  require_length(joint.spring.damping, "spring.damping");
  require_finite(joint.spring.rest, "spring.rest");
  require_finite(joint.motor.speed, "motor.speed");
  if (joint.motor.max_force != infinity) require_length(joint.motor.max_force, "motor.max_force");
  if (const auto& range = joint.limits;
      range &&
      !(range->lower <= range->upper && range->lower < infinity && range->upper > -infinity)) {
    throw Error(fmt::format("limits must go from lower to upper, not from {} to {}", range->lower,
                            range->upper));
  }
  if (joint.cone && joint.type != JointType::ball) throw Error("only a ball joint takes a cone");
  if (joint.cone && !(*joint.cone > 0 && *joint.cone <= std::numbers::pi))
    throw Error(fmt::format("cone must be above 0 and at most pi radians, not {}", *joint.cone));
  if (joint.type == JointType::fixed && (joint.limits || joint.spring.stiffness > 0 ||
                                         joint.spring.damping > 0 || joint.motor.max_force > 0))
    throw Error("a fixed joint takes no limits, spring or motor");
}

Hinge::Hinge(JointId name, const Joint& given, const Frame& of_a, const Frame& of_b, Vec3 anchor)
    : id(name),
      joint(given),
      a(Bodies::slot_in(given.a)),
      b(Bodies::slot_in(given.b)),
      anchor_a(of_a.to_own(anchor)),
      anchor_b(of_b.to_own(anchor)),
      axes_a(axes_along(given.axis, {}) * of_a.axes),
      axes_b(axes_along(given.axis, {}) * of_b.axes) {}

HingePose::HingePose(const Hinge& hinge, const Frame& of_a, const Frame& of_b, std::uint32_t a,
                     std::uint32_t b)
    : joint_(&hinge.joint),
      a_(a),
      b_(b),
      arm_b_(of_b.axes * hinge.anchor_b),
      axes_a_(hinge.axes_a * transposed(of_a.axes)),
      axes_b_(hinge.axes_b * transposed(of_b.axes)) {
  arm_a_ = (of_b.at - of_a.at) + arm_b_;
  offset_ = arm_a_ - of_a.axes * hinge.anchor_a;
}

int HingePose::count() const {
  return joint_->type == JointType::ball ? 3 : (joint_->type == JointType::fixed ? 6 : 5);
}

std::array<double, 6> HingePose::errors() const {
  const auto& [x, y, z] = axes_a_.row;
  const double first = dot(x, axes_b_.row[1]), second = dot(x, axes_b_.row[2]);
  const double third = dot(y, axes_b_.row[2]);
  if (joint_->type == JointType::prismatic)
    return {dot(y, offset_), dot(z, offset_), first, second, third};
  return {offset_.x, offset_.y, offset_.z, first, second, third};
}

void HingePose::add_rows(std::vector<Row>& rows) const {
  const auto& [x, y, z] = axes_a_.row;
  if (joint_->type == JointType::prismatic) {
    rows.insert(rows.end(), {sliding_row(y), sliding_row(z)});
  } else {
    for (const Vec3& axis : Mat3().row) rows.push_back(sliding_row(axis));
  }
  if (joint_->type == JointType::ball) return;
  for (const int i : {1, 2}) rows.push_back(turning_row(cross(axes_b_.row[i], x)));
  if (joint_->type != JointType::revolute) rows.push_back(turning_row(cross(axes_b_.row[2], y)));
}

// For a ball joint, it is the turn that is left once the shortest one has lined up the axes.
double HingePose::position(double before) const {
  const auto& [x, y, z] = axes_a_.row;
  if (joint_->type == JointType::fixed) return 0;
  if (joint_->type == JointType::prismatic) return dot(x, offset_);
  const Vec3 second = axes_b_.row[1], third = axes_b_.row[2];
  const double angle = std::atan2(dot(z, second) - dot(y, third), dot(y, second) + dot(z, third));
  return before + std::remainder(angle - before, 2 * std::numbers::pi);
}

Row HingePose::position_row() const {
  const Vec3 x = axes_a_.row[0], other = axes_b_.row[0];
  if (joint_->type == JointType::fixed) return {a_, b_};
  if (joint_->type == JointType::prismatic) return sliding_row(x);
  constexpr double least_alignment = 1e-3;  // With opposite axes the position has no meaning.
  return turning_row((x + other) / std::max(1 + dot(x, other), least_alignment));
}

double HingePose::lean() const {
  const Vec3 x = axes_a_.row[0], other = axes_b_.row[0];
  return std::atan2(length(cross(x, other)), dot(x, other));
}

Row HingePose::lean_row() const {
  const Vec3 across = cross(axes_a_.row[0], axes_b_.row[0]);
  return turning_row(max_norm(across) > 1e-12 ? unit(across) : axes_a_.row[1]);
}

Vec3 HingePose::strain() const {
  const Mat3 at_rest = transposed(axes_a_) * turn_of({joint_->spring.rest, 0, 0});
  return spin_between(pose_of({}, at_rest), pose_of({}, transposed(axes_b_)));
}

double HingePose::spring_energy(double position) const {
  const double stretch =
      joint_->type == JointType::ball ? length(strain()) : position - joint_->spring.rest;
  return joint_->spring.stiffness * stretch * stretch / 2;
}

}  // namespace abut::detail::rigid
