#pragma once

#include <array>
#include <vector>

#include "clash/pair_check.hpp"

namespace abut::detail {

/// For each pair, the index of the first that has the same two shapes placed in the same way
/// against each other, to within a thousandth of the tolerance and 1e-12 of the largest coordinate.
std::vector<std::size_t> first_alike(const ClashJob& job,
                                     std::span<const std::array<std::uint32_t, 2>> pairs);

}  // namespace abut::detail
