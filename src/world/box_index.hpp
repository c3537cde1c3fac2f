#pragma once

#include <optional>

#include "abut/world.hpp"
#include "world/cell_index.hpp"

namespace abut::detail {

/// The broad phases behind one interface. `automatic` sweeps columns, and turns to the tree
/// for a while whenever those take more tests than the tree would.
class BoxIndex {
 public:
  explicit BoxIndex(Broadphase method) : method_(method) {}

  /// Adds the pairs among `boxes`. What was frozen is lost.
  void find_pairs(std::span<const NumberedBox> boxes, NumberPairs& found);

  /// Keeps the boxes for `find_against`.
  void freeze(std::vector<NumberedBox> boxes);

  /// Adds the pairs that have one of `boxes` first, and a frozen one second.
  void find_against(std::span<const NumberedBox> boxes, NumberPairs& found);

 private:
  std::optional<Lattice> lattice_for(std::span<const NumberedBox> boxes);
  double budget_for(std::size_t boxes) const;

  Broadphase method_;
  CellIndex cells_;
  PackedTree tree_;
  std::vector<NumberedBox> frozen_,
      large_;  // While there are frozen cells: in them, and in the tree.
  int turns_for_tree_ = 0;
};

}  // namespace abut::detail
