#pragma once

#include <span>

#include "convex/difference.hpp"

namespace abut::detail {

/// A joint that turns about its frame's z, or slides along it.
struct ChainJoint {
  double value(std::span<const double> values) const {
    return multiplier * values[variable] + offset;
  }

  /// Its frame in its parent's at a value of 0: each row of the rotation, and then of the offset.
  std::array<std::array<double, 4>, 3> origin{};
  std::uint32_t parent = 0;  ///< An earlier frame.
  std::uint32_t depth = 0;   ///< The joints from the root.
  bool slides = false;
  std::uint32_t variable = 0;
  double multiplier = 1, offset = 0;
};

/// Sets every frame but the first, whose joint means nothing. Each joint adds under 32 roundoffs to
/// the error of a rotation. Every instruction set gives the same bits.
void place_chain(std::span<const ChainJoint> joints, std::span<const double> values,
                 std::span<Placing> frames);

}  // namespace abut::detail
