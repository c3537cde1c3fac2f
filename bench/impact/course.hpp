#pragma once

#include <vector>

#include "harness/contender.hpp"

// What the driver and FCL's process tell each other about rigid sweeps.

namespace abut::bench {

/// The first body stays at the origin, and the second goes from one pose to the other.
struct Course {
  Pose start, end;
};

/// What a library says of one course.
struct Verdict {
  bool hit = false;
  double time = 0;
};

/// A peer is sent two bodies, whether they turn, and the courses. It sends back a verdict and the
/// seconds that it took for each in turn, and hangs up early once it has spent this long.
inline constexpr double peer_seconds = 0.5;

/// One query that takes this long ends the peer's process.
inline constexpr unsigned peer_stall_seconds = 2;

}  // namespace abut::bench
