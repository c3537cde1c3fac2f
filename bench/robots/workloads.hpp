#pragma once

#include "abut/robot_checker.hpp"
#include "robots/task.hpp"

namespace abut::bench {

/// The same robot and obstacles, for each side of the race.
struct RobotCell {
  RobotChecker checker;
  PlainCell plain;
};

/// Its collision geometry must be meshes and boxes.
RobotCell cell_of(const Robot& robot);

/// A table under the Panda, and before it a shelf with three compartments, of boards 20 mm thick.
void add_shelf(RobotCell& cell);

/// Pairs of free configurations, evenly spread within the limits.
Rows random_moves(const RobotChecker& checker, std::size_t count);

/// Pairs that are clear by 10 mm, with the Panda's hand at least 0.1 m into different compartments.
Rows shelf_errands(const RobotChecker& checker, std::size_t count);

}  // namespace abut::bench
