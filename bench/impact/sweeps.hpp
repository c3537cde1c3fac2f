#pragma once

#include <string>
#include <vector>

#include "impact/course.hpp"

namespace abut::bench {

/// A steady motion from time 0 to time 1, worked out without the library's own interpolation.
struct Flight {
  Pose start;
  Vec3 shift;
  Vec3 axis;  ///< Of unit length, in the world.
  double angle = 0;

  Pose at(double time) const;
  Course course() const { return {start, at(1)}; }
};

/// Two bodies, and flights of the second that start clear of the first.
struct Heat {
  std::string name;
  Body body_a, body_b;
  Shape a, b;
  std::vector<Flight> flights{};  ///< Each turns by up to a right angle.
  int samples = 1000;             ///< How many poses of a flight the referee can afford to test.
};

/// The soup families but mates. Those that need $ABUT_DATA are left out if it is unset.
std::vector<Heat> soup_heats();

std::vector<Heat> primitive_heats();

}  // namespace abut::bench
