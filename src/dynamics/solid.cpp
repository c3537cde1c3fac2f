#include "dynamics/solid.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "dynamics/mass.hpp"
#include "impact/keyframes.hpp"
#include "math/require.hpp"
#include "math/turning.hpp"
#include "shape/compound.hpp"
#include "shape/convex.hpp"

namespace abut::detail::rigid {
namespace {

double least_width(const Aabb& box) {
  const Vec3 width = box.hi - box.lo;
  return std::min({width.x, width.y, width.z});
}

void measure_pieces(const Geometry& geometry, Solid& solid) {
  if (geometry.kind() == Compound::own_kind) {
    for (const Compound::Child& child : geometry.as<Compound>().children())
      measure_pieces(*child.geometry, solid);
    return;
  }
  const bool is_mesh = geometry.kind() == Geometry::Kind::mesh;
  solid.thickness = std::min(solid.thickness, is_mesh ? 0 : least_width(geometry.own_bounds()));
  if (geometry.kind() != Convex::own_kind) return;
  const Core& core = geometry.as<Convex>().core();
  solid.is_smooth = solid.is_smooth || core.is_curved() || core.radius > 0;
}

void measure_solid(const Geometry& geometry, Solid& solid) {
  const Aabb& box = geometry.own_bounds();
  const Vec3 centre = solid.mass.centre;
  solid.is_convex =
      geometry.kind() == Convex::own_kind || geometry.kind() == Geometry::Kind::halfspace;
  solid.reach = solid.size = solid.thickness = infinity;
  measure_pieces(geometry, solid);
  if (!is_bounded(box)) return;
  solid.reach = length(highest(box.hi - centre, centre - box.lo));
  if (geometry.kind() == Convex::own_kind) {
    const Core& core = geometry.as<Convex>().core();
    double furthest = core.reach + length(centre);
    if (core.hull != nullptr) {
      furthest = 0;
      for (const Vec3& vertex : core.hull->vertices())
        furthest = std::max(furthest, length(vertex - centre));
    }
    solid.reach = std::min(solid.reach, furthest + core.radius);
    solid.is_ball = core.kind == Core::Kind::point && centre == Vec3{};
  }
  constexpr double least = 1e-9;  // For a point, which has no scale of its own.
  solid.size = std::max({least_width(box), length(box.hi - box.lo) / 40, least});
  solid.is_stout = solid.reach < 0.7 * least_width(box);
}

void check_rigid_body(const RigidBody& body) {
  require_point(body.velocity, "velocity");
  require_point(body.angular_velocity, "angular_velocity");
  require_length(body.friction, "friction");
  if (!(body.restitution >= 0 && body.restitution <= 1))
    throw Error(fmt::format("restitution must be from 0 to 1, not {}", body.restitution));
  if (body.mass && !(*body.mass > 0))
    throw Error(fmt::format("mass must be above 0, not {}", *body.mass));
  if (!(body.density > 0))
    throw Error(fmt::format("density must be above 0, not {}", body.density));
  require_length(body.mass, "mass");
  require_length(body.density, "density");
  if (!body.keyframes.empty()) check_keyframes(body.keyframes, "keyframes");
  if (body.fixed && !body.keyframes.empty()) throw Error("a fixed body cannot have keyframes");
  if ((body.fixed || !body.keyframes.empty()) &&
      Twist{body.velocity, body.angular_velocity} != Twist{})
    throw Error("a body that is fixed or has keyframes cannot be given a velocity");
}

// By the quaternion (1, half_turn), about the frame's own axes.
void turn_frame(Frame& frame, Vec3 half_turn) {
  const Vec3 before{frame.turn.x, frame.turn.y, frame.turn.z};
  const double scalar = frame.turn.w - dot(before, half_turn);
  const Vec3 vector = before + half_turn * frame.turn.w + cross(before, half_turn);
  const double scale = 1 / std::sqrt(scalar * scalar + dot(vector, vector));
  frame.turn = {scalar * scale, vector.x * scale, vector.y * scale, vector.z * scale};
  frame.axes = matrix_of(frame.turn);
}

// The implicit midpoint rule on Euler's equations keeps both of their quadratic invariants, and
// turns the momentum by a Cayley rotation. Turning the body by the opposite one keeps the momentum
// in the world. No coupling is above 1, so each round gains a factor of the angle or better.
void tumble(Vec3 coupling, Frame& frame, Vec3& own_spin, double seconds) {
  // The series of tan(x) / x, which makes the angle of a steady spin right.
  const double square = dot(own_spin, own_spin) * (seconds * seconds / 4);
  const double half =
      seconds / 2 * (1 + square * (1. / 3 + square * (2. / 15 + square * (17. / 315))));
  const Vec3 gain = coupling * half;
  const double enough = 1e-11 * sum_norm(own_spin);
  Vec3 middle = own_spin;
  constexpr int most_rounds = 32;
  for (int round = 0; round < most_rounds; ++round) {
    const auto [x, y, z] = middle;
    middle = own_spin + componentwise(gain, {y * z, z * x, x * y});
    if (sum_norm(middle - Vec3{x, y, z}) <= enough) break;
  }
  own_spin = middle * 2 - own_spin;
  turn_frame(frame, middle * half);
}

}  // namespace

Solid Solid::of(const RigidBody& body, std::string& warning) {
  check_rigid_body(body);
  Solid solid;
  solid.kind =
      body.fixed ? Kind::fixed : (body.keyframes.empty() ? Kind::dynamic : Kind::keyframed);
  solid.shape = body.shape;
  solid.restitution = body.restitution;
  solid.friction = body.friction;
  solid.keyframes = body.keyframes;
  if (solid.is_dynamic()) {
    solid.mass = mass_of(body, warning);
    const auto [axes, moments] = principal_inertia(solid.mass.inertia);
    const auto [x, y, z] = moments;
    solid.principal = axes;
    solid.moments = moments;
    solid.inverse_mass = 1 / solid.mass.mass;
    solid.coupling = {(y - z) / x, (z - x) / y, (x - y) / z};
  }
  if (const Geometry* const geometry = Access::geometry(body.shape).get()) {
    measure_solid(*geometry, solid);
    solid.group = body.group;
    solid.mask = body.mask;
  } else if (!solid.is_dynamic()) {
    solid.size = infinity;
  } else {
    solid.is_stout = true;
    solid.size = solid.reach = std::sqrt(max_norm(solid.moments) * solid.inverse_mass);
  }
  return solid;
}

Frame Solid::frame_at(const Pose& pose) const {
  if (!is_dynamic()) return {pose.xyz(), rotation_of(pose)};
  const Mat3 axes = rotation_of(pose) * transposed(principal);
  return {pose.apply(mass.centre), axes, pose_of({}, axes).quat()};
}

Pose Solid::pose_at(const Frame& frame) const {
  const Mat3 rotation = frame.axes * principal;
  return pose_of(frame.at - rotation * mass.centre, rotation);
}

Motion Solid::keyed_motion(double time, double velocity_time) const {
  const Velocity velocity = state_at(keyframes, velocity_time).velocity;
  return {frame_at(state_at(keyframes, time).pose), {velocity.linear, velocity.angular}};
}

Symmetric Solid::inverse_inertia(const Frame& frame) const {
  if (!is_dynamic()) return {};
  return along_axes(frame, {1 / moments.x, 1 / moments.y, 1 / moments.z});
}

Twist Solid::momentum(const Motion& motion, Vec3 origin) const {
  return Twist::acting(motion.velocity.linear * mass.mass, motion.frame.at - origin) +
         Twist{{}, along_axes(motion.frame, moments) * motion.velocity.angular};
}

Twist Solid::yield(const Frame& frame, const Twist& impulse) const {
  return {impulse.linear * inverse_mass, inverse_inertia(frame) * impulse.angular};
}

bool coast(const Solid& solid, Frame& frame, Twist& velocity, double seconds) {
  constexpr double widest_turn = 0.25, most_turn = 1e5, most_speed = 1e50, furthest = 1e100;
  const Vec3 turn = velocity.angular * seconds;
  const double square = dot(turn, turn);
  frame.at = frame.at + velocity.linear * seconds;
  if (!(square < most_turn * most_turn && sum_norm(velocity.linear) < most_speed &&
        sum_norm(frame.at) < furthest))
    return false;
  if (square == 0) return true;
  if (!solid.is_dynamic()) {
    frame.axes = turn_of(turn) * frame.axes;
    return true;
  }
  Vec3 own_spin = transposed_times(frame.axes, velocity.angular);
  if (square <= widest_turn * widest_turn) {
    tumble(solid.coupling, frame, own_spin, seconds);
  } else {
    const int pieces = 1 + static_cast<int>(std::sqrt(square) / widest_turn);
    for (int i = 0; i < pieces; ++i) tumble(solid.coupling, frame, own_spin, seconds / pieces);
  }
  velocity.angular = frame.axes * own_spin;
  return true;
}

void displace(Frame& frame, Twist& velocity, const Twist& move) {
  frame.at = frame.at + move.linear;
  if (move.angular == Vec3{}) return;
  const Vec3 own_spin = transposed_times(frame.axes, velocity.angular);
  turn_frame(frame, transposed_times(frame.axes, move.angular) / 2);
  velocity.angular = frame.axes * own_spin;
}

}  // namespace abut::detail::rigid
