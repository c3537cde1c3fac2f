#pragma once

#include <span>

#include "tree/flat_box.hpp"
#include "tree/quad.hpp"

namespace abut::detail {

/// Equal cells over most of a set of boxes. The outermost cells reach on for ever, so a box that is
/// far from the rest costs only time. The default is one cell.
struct Lattice {
  /// Columns along the axis on which the boxes are most spread out.
  static Lattice of_columns(std::span<const NumberedBox> boxes);
  static Lattice of_cubes(std::span<const NumberedBox> boxes);

  /// With half as many cells along each axis that is cut.
  Lattice coarser() const;

  struct Steps {
    std::array<std::uint32_t, 4> first, more;
  };

  /// On each axis, the step in which a box starts and how many more it reaches. Steps never fall as
  /// a coordinate rises, which is all that correctness needs.
  Steps steps_of(const FlatBox& box) const {
    const auto step = [this](Quad<float> at) {
      const Quad<float> place = lane_max((at - origin) * scale, Quad<float>{});
      return __builtin_convertvector(lane_min(place, last), IntQuad);
    };
    // These two loads cover the box's six floats, and overlap.
    Quad<float> lo, hi;
    std::memcpy(&lo, &box, sizeof lo);
    std::memcpy(&hi, reinterpret_cast<const char*>(&box) + sizeof box - sizeof hi, sizeof hi);
    const IntQuad first = step(lo);
    const IntQuad more = step(__builtin_shufflevector(hi, hi, 1, 2, 3, 3)) - first;
    return std::bit_cast<Steps>(std::array{first, more});
  }

  /// A step is a cell, but along columns it is a place in the order of one.
  std::uint32_t steps(int axis) const { return static_cast<std::uint32_t>(last[axis]) + 1; }
  std::size_t step_count() const { return std::size_t{steps(0)} * steps(1) * steps(2); }

  /// Whether a box is many times as wide as is usual, on some axis.
  bool is_large(const FlatBox& box) const {
    return box.width(0) > wide[0] || box.width(1) > wide[1] || box.width(2) > wide[2];
  }

  Quad<float> origin{}, scale{1, 1, 1, 1}, last{}, wide = splat(FlatBox::endless);
  int along = -1;  ///< The axis of the columns, if it has columns.
};

}  // namespace abut::detail
