#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "abut/robot_checker.hpp"

namespace abut::cli {

/// Of each configuration, against the robot itself or against the scene.
struct RowChecks {
  std::vector<bool> colliding{};
  std::vector<Clearance> clearances{};
};

struct RobotReport {
  std::vector<std::uint64_t> lines{};  ///< Of each row in the CSV.
  RowChecks self{}, scene{};
  std::vector<MoveCheck> moves{};
  bool has_scene = false, has_path = false;

  std::size_t rows_colliding() const;
  std::size_t moves_not_clear() const;
};

std::string to_json(const RobotReport& report);
std::string to_table(const RobotReport& report);

}  // namespace abut::cli
