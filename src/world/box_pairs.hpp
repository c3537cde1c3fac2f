#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "abut/pose.hpp"

namespace abut::detail {

/// Every pair i < j of boxes that overlap once one is widened by `range`, sorted. Empty and
/// unbounded boxes are allowed.
std::vector<std::array<std::uint32_t, 2>> pairs_in_range(std::span<const Aabb> boxes, double range);

}  // namespace abut::detail
