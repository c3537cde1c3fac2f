#include <fmt/core.h>

#include <random>

#include "abut/demos.hpp"
#include "abut/error.hpp"
#include "math/require.hpp"
#include "math/vector.hpp"
#include "world/box_pairs.hpp"

// Only arithmetic and square roots are used, as other functions round differently on other systems.

namespace abut::detail {
namespace {

// Balls of one size share a hull, and so few hulls stay in the cache.
constexpr int ball_sizes = 32;

class BallDice {
 public:
  explicit BallDice(std::uint64_t seed) : engine_(seed) {}

  int size() { return static_cast<int>(engine_() % ball_sizes); }
  Vec3 point(double reach) { return Vec3{either_way(), either_way(), either_way()} * reach; }

  Quat rotation() {
    while (true) {
      const Quat q{either_way(), either_way(), either_way(), either_way()};
      const double square = q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z;
      if (square > 0 && square <= 1) return q;
    }
  }

 private:
  double either_way() { return static_cast<double>(engine_() >> 11) * 0x1p-52 - 1; }

  std::mt19937_64 engine_;
};

// Newton's method falls to the root from above.
double portable_cube_root(double value) {
  double root = std::max(value, 1.0);
  while (true) {
    const double lower = (2 * root + value / (root * root)) / 3;
    if (lower >= root) return root;
    root = lower;
  }
}

// The hull of V points on a sphere has 2V - 4 triangles. These are a Fibonacci lattice.
Shape faceted_ball(std::uint32_t triangles, double radius) {
  constexpr double golden_cosine = -0.7373688780783199, golden_sine = 0.6754902942615237;
  const std::uint32_t count = triangles / 2 + 2;
  std::vector<Vec3> points;
  points.reserve(count);
  Vec3 way{1, 0, 0};
  for (std::uint32_t i = 0; i < count; ++i) {
    const double z = 1 - (2 * i + 1.0) / count;
    points.push_back((way * std::sqrt(1 - z * z) + Vec3{0, 0, z}) * radius);
    way = unit({way.x * golden_cosine - way.y * golden_sine,
                way.x * golden_sine + way.y * golden_cosine, 0});
  }
  return convex(std::move(points));
}

// In a box from -1 to 1.
struct BallSeat {
  Vec3 centre;
  double radius;
  int size;
};

// Balls end at least this share of their radii apart, and from the walls.
constexpr double ball_clearance = 1e-3;

// One round of pushing apart. Returns the sum of the overlaps that it met.
double push_balls_apart(std::vector<BallSeat>& seats) {
  constexpr double overshoot = 1.02;  // So that the overlaps end, and don't only shrink.
  std::vector<Aabb> boxes;
  boxes.reserve(seats.size());
  for (BallSeat& seat : seats) {
    const double reach = seat.radius * (1 + ball_clearance);
    const Aabb room = widened({}, 1 - reach);
    seat.centre = lowest(highest(seat.centre, room.lo), room.hi);
    boxes.push_back(widened({seat.centre, seat.centre}, reach));
  }
  double overlaps = 0;
  for (const auto [i, j] : pairs_in_range(boxes, 0)) {
    BallSeat &a = seats[i], &b = seats[j];
    const Vec3 step = b.centre - a.centre;
    const double apart = length(step), wanted = (a.radius + b.radius) * (1 + ball_clearance);
    if (apart >= wanted) continue;
    overlaps += wanted - apart;
    const Vec3 push = (apart > 0 ? step / apart : Vec3{1, 0, 0}) * (wanted * overshoot - apart);
    a.centre = a.centre - push / 2;
    b.centre = b.centre + push / 2;
  }
  return overlaps;
}

// False if the balls jam.
bool seat_balls(std::vector<BallSeat>& seats) {
  constexpr double densest_heap = 0.64, least_progress = 0.9;
  constexpr int rounds_a_review = 100;
  double filled = 0;
  for (const BallSeat& seat : seats) {
    if (!(seat.radius * (1 + ball_clearance) <= 1)) return false;
    filled += std::numbers::pi / 6 * seat.radius * seat.radius * seat.radius;
  }
  if (filled > densest_heap) return false;
  for (double before = infinity;;) {
    double overlaps = 0;
    for (int round = 0; round < rounds_a_review; ++round) {
      const double met = push_balls_apart(seats);
      if (met == 0) return true;
      overlaps += met;
    }
    if (overlaps > least_progress * before) return false;
    before = overlaps;
  }
}

void require_balls(const BallsOptions& options) {
  constexpr std::uint32_t most_balls = 10'000'000, most_triangles = 100'000;
  if (options.count > most_balls)
    throw Error(fmt::format("count must be at most {}, not {}", most_balls, options.count));
  if (options.triangles < 4 || options.triangles > most_triangles || options.triangles % 2 != 0) {
    throw Error(fmt::format("triangles must be an even number from 4 to {}, not {}", most_triangles,
                            options.triangles));
  }
  require_length(options.diameter, "diameter");
  if (options.diameter == 0) throw Error("diameter must be above 0");
  if (!(options.spread >= 0 && options.spread < 1))
    throw Error(fmt::format("spread must be at least 0 and below 1, not {}", options.spread));
  require_length(options.side, "side");
  if (options.side == 0.0) throw Error("side must be above 0");
  require_length(options.speed, "speed");
  require_length(options.spin, "spin");
}

}  // namespace
}  // namespace abut::detail

std::vector<abut::RigidBody> abut::balls_in_a_box(const BallsOptions& options) {
  detail::require_balls(options);
  const double side = options.side.value_or(
      20 * options.diameter * detail::portable_cube_root(std::max(options.count, 1U) / 70.0));
  const auto diameter_of = [&options](int size) {
    return options.diameter * (1 + options.spread * (2.0 * size / (detail::ball_sizes - 1) - 1));
  };

  detail::BallDice dice(options.seed);
  std::vector<detail::BallSeat> seats(options.count);
  for (std::size_t i = 0; i < seats.size(); ++i) {
    auto& [centre, radius, size] = seats[i];
    // Each second size mirrors the one before, so that no seed crowds the box more than is usual.
    if (options.spread > 0)
      size = i % 2 == 0 ? dice.size() : detail::ball_sizes - 1 - seats[i - 1].size;
    radius = diameter_of(size) / side;
    centre = dice.point(1 - radius);
  }
  if (!detail::seat_balls(seats)) {
    throw Error(fmt::format("{} balls of diameter {} don't fit in a box of side {}", options.count,
                            options.diameter, side));
  }

  std::array<std::optional<Shape>, detail::ball_sizes> hulls;
  std::vector<RigidBody> bodies;
  bodies.reserve(seats.size() + 6);
  for (const detail::BallSeat& seat : seats) {
    std::optional<Shape>& hull = hulls[seat.size];
    if (!hull) hull = detail::faceted_ball(options.triangles, diameter_of(seat.size) / 2);
    bodies.push_back({.name = fmt::format("ball {}", bodies.size() + 1),
                      .shape = *hull,
                      .pose = Pose(seat.centre * (side / 2), dice.rotation()),
                      .velocity = dice.point(options.speed),
                      .angular_velocity = dice.point(options.spin),
                      .restitution = 1,
                      .friction = 0});
  }
  for (int wall = 0; wall < 6; ++wall) {
    const Vec3 axis = detail::Mat3().row[wall / 2];
    bodies.push_back({.name = fmt::format("wall {}{}", "-+"[wall % 2], "xyz"[wall / 2]),
                      .shape = halfspace(wall % 2 == 0 ? axis : Vec3{} - axis, -side / 2),
                      .fixed = true,
                      .restitution = 1,
                      .friction = 0});
  }
  return bodies;
}
