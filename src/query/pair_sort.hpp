#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace abut::detail {

/// Sorts by first index, then by second. On long lists it is several times as fast as std::sort,
/// which would take a quarter of an intersection query's time.
void sort_pairs(std::vector<std::array<std::uint32_t, 2>>& pairs);

}  // namespace abut::detail
