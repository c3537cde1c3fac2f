#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

#include "abut/pose.hpp"

namespace abut::detail {

/// Floats and round numbers differ only in their top bits. Folding the halves together around each
/// multiplication carries those into every bit of the hash.
inline std::uint32_t hash_of(Vec3 point) {
  std::uint64_t hash = 0;
  for (const double value : {point.x, point.y, point.z}) {
    hash ^= std::bit_cast<std::uint64_t>(value + 0.0);  // -0 is 0.
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9;
  }
  return static_cast<std::uint32_t>(hash >> 32);
}

}  // namespace abut::detail
