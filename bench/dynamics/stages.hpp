#pragma once

#include "abut/demos.hpp"
#include "dynamics/stage.hpp"

namespace abut::bench {

/// `balls_in_a_box`. The options must give its side.
Stage balls_stage(const BallsOptions& options);

/// 100 stacks of 10 unit cubes, a cube's width apart. The top ones are watched.
Stage pile_stage();

}  // namespace abut::bench
