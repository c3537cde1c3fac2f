#pragma once

#include "convex/separation.hpp"
#include "curved/cells.hpp"

namespace abut::detail {

/// A cell of each of two shapes.
struct CellPair {
  double excess() const { return a->excess + b->excess; }

  /// Whether to give up dividing it, if it still gives no points that are within the tolerance.
  bool is_spent(double tolerance) const {
    return excess() <= tolerance / 256 && !a->is_branch && !b->is_branch;
  }

  /// About how much nearer the cells are than the shapes, where they are nearest.
  double slack() const { return std::min(excess(), astray[0] + astray[1]); }

  /// Calls visit(pair) for the pairs that replace it once a cell is divided. That is the one whose
  /// nearest point is further astray, as at a shape's own corner nothing is gained. Failing that,
  /// it is the coarser.
  template <class Visit>
  void divide(Cells& cells_a, Cells& cells_b, Visit visit) const {
    bool of_a = astray[0] > astray[1];
    if (astray[0] == astray[1] || (of_a ? a : b)->excess <= 0x1p-20 * excess())
      of_a = a->excess >= b->excess;
    for (Cell* const cell : of_a ? cells_a.below(*a) : cells_b.below(*b))
      visit(CellPair{of_a ? cell : a, of_a ? b : cell, lower, normal, {slack(), slack()}});
  }

  Cell *a, *b;
  double lower = -infinity;  ///< The shapes' parts in them are at least this far apart.
  Vec3 normal{};             ///< From a to b: the best that is known for a plane between them.
  /// How far each nearest point is from its shape, once it is settled. Until then they are equal.
  std::array<double, 2> astray{infinity, infinity};
  Vec3 on_a{}, on_b{};  ///< If it is measured: points of the cores that are about nearest.
  bool is_measured = false;
};

/// A proved point of each shape's core, each in its own frame, and about the normal between them.
struct Witness {
  Site a, b;
  Vec3 normal;
};

/// Measures between the cells of two shapes. All is in a's frame unless it is a Site. Each call
/// adds to `tests`.
class CellGauge {
 public:
  /// Neither shape is empty, if anything but `root` is called.
  CellGauge(Cells& first, Cells& second, const Placing& placing);

  std::optional<CellPair> root() const;

  /// Raises `lower` by what is cheap: a few planes, and round walls that lie between the two.
  void estimate(CellPair& pair) const;

  /// Raises it to within `precision` of the cells' distance, or above `beyond`.
  void measure(CellPair& pair, double precision, double beyond);

  /// The same with the depth of an overlap, and the deepest points.
  Separation measure_depth(CellPair& pair, double precision, double beyond);

  /// For a measured pair.
  std::optional<Witness> settle(CellPair& pair) const;

  Vec3 to_b(Vec3 point) const { return transposed_times(b_in_a.rotation, point - b_in_a.offset); }
  Vec3 step(const Witness& witness) const {
    return b_in_a.apply(witness.b.point) - witness.a.point;
  }

  /// The shapes are no further apart than this. Below zero, they overlap by at least as much.
  double upper(const Witness& witness) const { return length(step(witness)) - radii + error; }

  /// The points of the shapes themselves, or twice one that they share.
  std::array<Vec3, 2> nearest_points(const Witness& witness) const;

  Cells &a, &b;
  const Placing b_in_a;
  const double radii;
  double error = 0;  ///< Bounds all the rounding in a length between the shapes.
  std::uint64_t tests = 0;

 private:
  Placing a_in_b_;
};

}  // namespace abut::detail
