#pragma once

#include <array>

#include "abut/pose.hpp"

namespace abut::bench {

inline constexpr double curved_tolerance = 1e-6;

// A peg along z, in a hole through a block.
inline constexpr Vec3 block_size{2, 2, 1};
inline constexpr double hole_radius = 0.5, peg_radius = 0.49, peg_length = 2;

/// One query, as both sides of the race get it.
struct CurvedTask {
  enum class Kind { patch_distance, patch_curves, peg_distance };

  Kind kind;
  std::array<std::array<Vec3, 16>, 2> nets{};  ///< Bicubic, row by row.
  double shift = 0, tilt = 0;                  ///< Of the peg: along x, and about y.
};

/// The time of the query alone, and the distance or the total length of the curves.
struct CurvedResult {
  double seconds, value;
};

}  // namespace abut::bench
