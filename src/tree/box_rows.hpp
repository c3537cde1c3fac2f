#pragma once

#include "tree/flat_box.hpp"

namespace abut::detail {

/// A tag is a body's number, and below it a bit for each way in which this is its first cell. A
/// pair is reported in the one cell where, in every way, either box is in its first.
inline constexpr int first_bits = 3;
inline constexpr std::uint32_t first_everywhere = 7;

/// The boxes in some cells of a Lattice, by coordinate.
struct BoxRows {
  /// Rows are read eight at a time, and so past their end.
  void make_room(std::size_t size) {
    if (size + EightBoxes::width <= tag.size()) return;
    tag.resize(size + EightBoxes::width);
    for (int axis = 0; axis < 3; ++axis) {
      lo[axis].resize(tag.size());
      hi[axis].resize(tag.size());
    }
  }

  std::array<std::vector<float>, 3> lo, hi;
  std::vector<std::uint32_t> tag;
};

/// A box to test against the rows from `start` up to `end`, which are in one cell.
struct CellVisit {
  FlatBox box;
  std::uint32_t tag, start, end;
};

}  // namespace abut::detail
