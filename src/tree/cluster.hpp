#pragma once

#include <array>
#include <bit>
#include <span>

#include "tree/box_tree.hpp"
#include "tree/quad.hpp"

namespace abut::detail {

/// A triangle's box in the frame of the node that is being divided. The triangle's index rides in
/// the spare lane, as the bits of an ordinary number so that arithmetic on it stays fast.
template <class T>
struct TriangleBox {
  Quad<T> lo, hi;

  std::uint32_t triangle() const {
    if constexpr (std::is_same_v<T, float>) {
      return std::bit_cast<std::uint32_t>(static_cast<T>(lo[3])) - bits_of_one;
    } else {
      return static_cast<std::uint32_t>(lo[3]);
    }
  }
  static T tag(std::uint32_t triangle) {
    if constexpr (std::is_same_v<T, float>) {
      return std::bit_cast<float>(triangle + bits_of_one);
    } else {
      return triangle;
    }
  }

  static constexpr std::uint32_t bits_of_one = 0x3f800000;
};

template <class T>
struct Clusters {
  std::array<std::span<TriangleBox<T>>, tree_width> members;
  int count = 0;
};

/// Reorders more than a leaf's worth of boxes into 2 to 8 compact runs. With `evenly`, it makes 8
/// of nearly equal length, or leaves.
template <class T>
Clusters<T> divide(std::span<TriangleBox<T>> boxes, bool evenly);

}  // namespace abut::detail
