#pragma once

#include <span>

#include "tree/flat_box.hpp"

namespace abut::detail {

/// Equal cells over most of a set of boxes. The outermost cells reach on for ever, so a box that is
/// far from the rest costs only time.
struct Lattice {
  /// Columns along the axis on which the boxes are most spread out.
  static Lattice of_columns(std::span<const NumberedBox> boxes);
  static Lattice of_cubes(std::span<const NumberedBox> boxes);

  /// Halves the number of cells along each axis that is cut.
  void coarsen();

  /// Steps along an axis never fall as the coordinate rises, which is all that correctness needs.
  int step(int axis, float at) const {
    return static_cast<int>(
        std::min(std::max((at - origin[axis]) * scale[axis], 0.0F), last[axis]));
  }
  int steps(int axis) const { return static_cast<int>(last[axis]) + 1; }

  /// The number of cells along an axis. Along columns there is one, and the steps are sort keys.
  int cells(int axis) const { return axis == along ? 1 : steps(axis); }
  std::size_t cell_count() const { return std::size_t{1} * cells(0) * cells(1) * cells(2); }

  /// Whether a box is many times as wide as is usual, on some axis.
  bool is_large(const FlatBox& box) const {
    return box.width(0) > wide[0] || box.width(1) > wide[1] || box.width(2) > wide[2];
  }

  static constexpr int key_count = 1 << 16, most_cells = 1 << 10;

  std::array<float, 3> origin{}, scale{1, 1, 1}, last{}, wide{};
  int along = -1;  ///< The axis of the columns, if it has columns.
};

}  // namespace abut::detail
