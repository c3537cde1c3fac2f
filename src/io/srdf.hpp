#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "abut/robot.hpp"

namespace abut::detail {

/// Adds the pairs that the file disables to `robot`, and returns the warnings.
std::vector<std::string> read_srdf(const std::filesystem::path& file, RobotDescription& robot);

}  // namespace abut::detail
