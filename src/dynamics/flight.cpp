#include "dynamics/flight.hpp"

#include "math/turning.hpp"
#include "shape/convex.hpp"
#include "shape/halfspace.hpp"

namespace abut::detail::rigid {
namespace {

constexpr double widest_tumble = 0.25;  // In radians. A larger turn is taken in pieces.

// Every 64-bit CPU has these, so there is no dispatch, and the bits are the same everywhere.
using Lanes = double __attribute__((vector_size(16)));

bool all_hold(bool condition) { return condition; }
bool all_hold(const decltype(Lanes{} < 0)& each) { return (each[0] & each[1]) != 0; }

// A body's turn as a quaternion, and its spin about its own axes. T is a number, or lanes of them.
template <class T>
struct Top {
  // By the quaternion (1, a, b, c), about its own axes.
  void turn_by(const T& a, const T& b, const T& c) {
    const T new_w = w - (x * a + y * b + z * c), new_x = x + w * a + (y * c - z * b);
    const T new_y = y + w * b + (z * a - x * c), new_z = z + w * c + (x * b - y * a);
    T size = (new_w * new_w + new_x * new_x) + (new_y * new_y + new_z * new_z);
    if constexpr (std::is_same_v<T, double>) {
      size = std::sqrt(size);
    } else {
      size = T{std::sqrt(size[0]), std::sqrt(size[1])};
    }
    const T scale = 1 / size;
    w = new_w * scale;
    x = new_x * scale;
    y = new_y * scale;
    z = new_z * scale;
  }

  // The implicit midpoint rule on Euler's equations keeps both of their quadratic invariants, and
  // turns the momentum by a Cayley rotation. Turning the body by the opposite one keeps the
  // momentum in the world. No coupling is above 1, so each round gains a factor of the angle or
  // better.
  void tumble(const std::array<T, 3>& coupling, double seconds) {
    const T speed = spin[0] * spin[0] + spin[1] * spin[1] + spin[2] * spin[2];
    // The series of tan(x) / x, which makes the angle of a steady spin right.
    const T square = speed * (seconds * seconds / 4);
    const T half =
        seconds / 2 * (1 + square * (1. / 3 + square * (2. / 15 + square * (17. / 315))));
    const T p = coupling[0] * half, q = coupling[1] * half, r = coupling[2] * half;
    // The energy errs by a round's change times the square of its gain, and this is that squared.
    const T gain = (p * p + q * q + r * r) * speed, weight = gain * gain;
    T a = spin[0], b = spin[1], c = spin[2];
    constexpr int least_rounds = 3, most_rounds = 32;
    for (int round = 1; round <= most_rounds; ++round) {
      const T da = spin[0] + p * (b * c) - a, db = spin[1] + q * (c * a) - b,
              dc = spin[2] + r * (a * b) - c;
      a += da;
      b += db;
      c += dc;
      if (round >= least_rounds &&
          all_hold((da * da + db * db + dc * dc) * weight <= 1e-26 * speed))
        break;
    }
    spin = {2 * a - spin[0], 2 * b - spin[1], 2 * c - spin[2]};
    turn_by(a * half, b * half, c * half);
  }

  T w, x, y, z;
  std::array<T, 3> spin;
};

inline Top<double> top_of(const Frame& frame, const Twist& velocity) {
  const auto [x, y, z] = transposed_times(frame.axes, velocity.angular);
  return {frame.turn.w, frame.turn.x, frame.turn.y, frame.turn.z, {x, y, z}};
}

inline void take_turn(const Top<double>& top, Frame& frame, Twist& velocity) {
  frame.turn = {top.w, top.x, top.y, top.z};
  const Mat3 axes = matrix_of({top.w, top.x, top.y, top.z});
  velocity.angular = axes * Vec3{top.spin[0], top.spin[1], top.spin[2]};
  frame.axes = axes;
}

bool is_in_bounds(const Frame& frame, const Twist& velocity) {
  constexpr double most_speed = 1e50, furthest = 1e100;
  return sum_norm(velocity.linear) < most_speed && sum_norm(frame.at) < furthest;
}

// The greatest direction · x over a convex body, from its own origin.
double extent_of(const Solid& solid, const Frame& frame, Vec3 direction, std::uint32_t& hint) {
  const Geometry& geometry = *Access::geometry(solid.shape);
  if (solid.reach == infinity) return geometry.as<Halfspace>().offset();
  const Core& core = geometry.as<Convex>().core();
  const Vec3 own = transposed_times(solid.principal, transposed_times(frame.axes, direction));
  hint = core.furthest_piece(own, hint);
  return dot(own, core.support(hint, own) - solid.mass.centre) + core.radius;
}

}  // namespace

bool coast(const Solid& solid, Frame& frame, Twist& velocity, double seconds) {
  constexpr double most_turn = 1e5;
  const Vec3 turn = velocity.angular * seconds;
  const double square = dot(turn, turn);
  frame.at = frame.at + velocity.linear * seconds;
  if (!(square < most_turn * most_turn && is_in_bounds(frame, velocity))) return false;
  if (square == 0) return true;
  if (!solid.is_dynamic()) {
    frame.axes = turn_of(turn) * frame.axes;
    return true;
  }
  Top<double> top = top_of(frame, velocity);
  const int pieces = square <= widest_tumble * widest_tumble
                         ? 1
                         : 1 + static_cast<int>(std::sqrt(square) / widest_tumble);
  const auto [x, y, z] = solid.coupling;
  for (int i = 0; i < pieces; ++i) top.tumble({x, y, z}, pieces == 1 ? seconds : seconds / pieces);
  take_turn(top, frame, velocity);
  return true;
}

std::optional<std::size_t> fly(std::span<const Solid> solids, std::span<const Motion> from,
                               std::span<Motion> to, Vec3 gravity, double seconds) {
  std::optional<std::size_t> failed;
  // Each stage is a loop of its own, so that one body's long chain of steps overlaps the next
  // one's.
  std::array<Top<Lanes>, flock_size / 2> tops;
  std::array<std::array<Lanes, 3>, flock_size / 2> couplings;
  std::array<std::size_t, flock_size> tumbling;
  std::size_t count = 0;
  const auto board = [&](std::size_t lane, std::size_t i) {
    const Top<double> top = top_of(from[i].frame, from[i].velocity);
    Top<Lanes>& pair = tops[lane / 2];
    pair.w[lane % 2] = top.w;
    pair.x[lane % 2] = top.x;
    pair.y[lane % 2] = top.y;
    pair.z[lane % 2] = top.z;
    for (int k = 0; k < 3; ++k) {
      pair.spin[k][lane % 2] = top.spin[k];
      couplings[lane / 2][k][lane % 2] = component(solids[i].coupling, k);
    }
    tumbling[lane] = i;
  };
  for (std::size_t i = 0; i < solids.size(); ++i) {
    const Solid& solid = solids[i];
    const Vec3 spin = from[i].velocity.angular, acceleration = solid.acceleration(gravity);
    const double square = dot(spin, spin) * (seconds * seconds);
    auto& [frame, velocity] = to[i];
    if (solid.is_awake() && solid.push.angular == Vec3{} && square > 0 &&
        square <= widest_tumble * widest_tumble) {
      const Vec3 halfway = from[i].velocity.linear + acceleration * (seconds / 2);
      frame.at = from[i].frame.at + halfway * seconds;
      velocity.linear = halfway + acceleration * (seconds / 2);
      board(count++, i);
      if (!is_in_bounds(frame, velocity)) failed = i;
      continue;
    }
    to[i] = from[i];
    if (!solid.is_awake()) continue;
    solid.kick(frame, velocity, acceleration, seconds / 2);
    if (!coast(solid, frame, velocity, seconds)) failed = i;
    solid.kick(frame, velocity, acceleration, seconds / 2);
  }
  if (count % 2 == 1) board(count, tumbling[count - 1]);
  for (std::size_t i = 0; 2 * i < count; ++i) tops[i].tumble(couplings[i], seconds);
  for (std::size_t lane = 0; lane < count; ++lane) {
    const auto& [w, x, y, z, spin] = tops[lane / 2];
    const std::size_t k = lane % 2;
    take_turn({w[k], x[k], y[k], z[k], {spin[0][k], spin[1][k], spin[2][k]}},
              to[tumbling[lane]].frame, to[tumbling[lane]].velocity);
  }
  return failed;
}

void displace(Frame& frame, Twist& velocity, const Twist& move) {
  frame.at = frame.at + move.linear;
  if (move.angular == Vec3{}) return;
  Top<double> top = top_of(frame, velocity);
  const auto [a, b, c] = transposed_times(frame.axes, move.angular) / 2;
  top.turn_by(a, b, c);
  take_turn(top, frame, velocity);
}

// A point's height over a fixed plane has a second derivative of at most twice spin² · reach, by
// Euler's equations, and so dips below its chord by at most an eighth of that times seconds².
bool stay_apart(const Flight& a, const Flight& b, Vec3 hint, double gap, double seconds) {
  const Vec3 start = b.from.frame.at - a.from.frame.at, end = b.to.frame.at - a.to.frame.at;
  const Vec3 way = end - start;
  const Vec3 nearest =
      start + way * std::clamp(-dot(start, way) / (dot(way, way) + least_size), 0.0, 1.0);
  const double distance = length(nearest);
  if (distance > a.solid.reach + b.solid.reach + gap) return true;
  if (!a.solid.is_convex || !b.solid.is_convex || !(distance > least_size)) return false;
  for (const Flight* flight : {&a, &b}) {
    const Vec3 turn = flight->from.velocity.angular * seconds;
    if (flight->solid.push.angular != Vec3{} || dot(turn, turn) > 0.25) return false;
    if (turn != Vec3{} && !flight->solid.is_ball) gap += dot(turn, turn) * flight->solid.reach / 2;
  }
  std::uint32_t on_a = no_hint, on_b = no_hint;
  const auto parts = [&](Vec3 normal) {
    const auto height = [&](const Frame& of_a, const Frame& of_b) {
      return dot(normal, of_b.at - of_a.at) - extent_of(a.solid, of_a, normal, on_a) -
             extent_of(b.solid, of_b, -normal, on_b);
    };
    return height(a.to.frame, b.to.frame) > gap && height(a.from.frame, b.from.frame) > gap;
  };
  if (a.solid.reach == infinity)
    return parts(a.from.frame.axes * Access::geometry(a.solid.shape)->as<Halfspace>().normal());
  return (hint != Vec3{} && parts(a.from.frame.axes * hint)) || parts(nearest / distance);
}

}  // namespace abut::detail::rigid
