#pragma once

#include "tree/flat_box.hpp"

namespace abut::detail {

/// The boxes of one or more cells of a Lattice, by coordinate. Each cell ends in a row of spare
/// entries, whose boxes are NaN and so overlap nothing.
struct BoxRows {
  static constexpr std::size_t spare = 8;

  /// A tag is a body's number, and below it a bit for each axis on which this is its first cell.
  /// A pair is reported in the one cell where, on every axis, either is in its first.
  static constexpr int first_bits = 3;
  static constexpr std::uint32_t first_everywhere = 7;

  void make_room(std::size_t size) {
    if (size <= tag.size()) return;
    for (int axis = 0; axis < 3; ++axis) {
      lo[axis].resize(size);
      hi[axis].resize(size);
    }
    tag.resize(size);
    key.resize(size);
  }

  std::array<std::vector<float>, 3> lo, hi;
  std::vector<std::uint32_t> tag;
  /// The steps at which a box starts, in the low half, and ends. Starts never fall within a cell.
  std::vector<std::uint32_t> key;
};

}  // namespace abut::detail
