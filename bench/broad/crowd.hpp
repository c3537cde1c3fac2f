#pragma once

#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

#include "harness/channel.hpp"
#include "harness/timing.hpp"
#include "support/random.hpp"

// Cubes that drift about a room, and what a library does to take part in a race on them.

namespace abut::bench {

struct CrowdPlan {
  int count = 0;
  double spread = 1;  ///< Edges are from 1 to this, evenly in their logarithm.
  int one_in = 1;     ///< One cube in so many moves.
};

/// Each moving cube goes 5% of its edge a step, and bounces off the walls. The room is sized for
/// 1.25 pairs a cube. Corners are multiples of 1/256, so floats and doubles find the same pairs.
class Crowd {
 public:
  explicit Crowd(const CrowdPlan& plan) : cubes_(plan.count), boxes_(plan.count) {
    testing::Random random(7);
    std::array<double, 4> moment{};
    for (Cube& cube : cubes_) {
      cube.edge = snapped(std::pow(plan.spread, random.real(0, 1)));
      for (int k = 1; k < 4; ++k) moment[k] += std::pow(cube.edge, k) / plan.count;
    }
    side_ = std::cbrt(plan.count * (moment[3] + 3 * moment[2] * moment[1]) / 1.25);
    for (int i = 0; i < plan.count; ++i) {
      cubes_[i].middle = random.point(side_ / 2);
      cubes_[i].velocity = random.direction() * (0.05 * cubes_[i].edge);
      place(i);
      if (i % plan.one_in == 0) moving_.push_back(i);
    }
  }

  void step() {
    for (const int i : moving_) {
      auto& [middle, velocity, edge] = cubes_[i];
      middle = middle + velocity;
      for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        if (std::abs(middle.*axis) > side_ / 2)
          velocity.*axis = std::copysign(velocity.*axis, -(middle.*axis));
      }
      place(i);
    }
  }

  const std::vector<Aabb>& boxes() const { return boxes_; }
  const std::vector<int>& moving() const { return moving_; }
  double side() const { return side_; }

 private:
  struct Cube {
    Vec3 middle, velocity;
    double edge;
  };

  static double snapped(double value) { return std::round(value * 256) / 256; }

  void place(int i) {
    const auto& [middle, velocity, edge] = cubes_[i];
    const Vec3 lo{snapped(middle.x - edge / 2), snapped(middle.y - edge / 2),
                  snapped(middle.z - edge / 2)};
    boxes_[i] = {lo, lo + Vec3{edge, edge, edge}};
  }

  std::vector<Cube> cubes_;
  std::vector<Aabb> boxes_;
  std::vector<int> moving_;
  double side_;
};

/// The mean time of a step, and the pairs after the last.
struct Lap {
  double seconds;
  std::size_t pairs;
};

/// A Contender is made from a Crowd. Its step(crowd) takes in the moving boxes and finds all pairs,
/// and is timed. Its pairs(crowd) counts them.
template <class Contender>
Lap run_lap(Contender& contender, Crowd& crowd, int steps) {
  double seconds = 0;
  for (int step = 0; step < steps; ++step) {
    crowd.step();
    const double start = thread_seconds();
    contender.step(crowd);
    seconds += thread_seconds() - start;
  }
  return {seconds / steps, contender.pairs(crowd)};
}

/// Takes a plan, and then runs laps of as many steps as the driver asks, until it hangs up.
template <class Contender, class... Settings>
int serve_crowd(Settings... settings) try {
  Channel driver(STDIN_FILENO);
  Crowd crowd(driver.receive<CrowdPlan>());
  Contender contender(crowd, settings...);
  while (driver.has_more()) driver.send(run_lap(contender, crowd, driver.receive<int>()));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace abut::bench
