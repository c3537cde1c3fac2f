#pragma once

#include <span>

#include "simd/broad_walks.hpp"
#include "tree/lattice.hpp"

namespace abut::detail {

/// Boxes sorted into the cells of a lattice. With columns this is sweep and prune, and with cubes
/// a uniform grid. It is made from nothing each time, so it cannot decay.
///
/// A function that takes a `budget` gives up, and returns false, after about so many tests of eight
/// boxes that find nothing. It may have added some pairs by then.
class CellIndex {
 public:
  bool find_pairs(std::span<const NumberedBox> boxes, const Lattice& lattice, double budget,
                  NumberPairs& found);

  /// Keeps the boxes for `find_against`.
  void freeze(std::span<const NumberedBox> boxes, const Lattice& lattice);

  /// Each pair has one of `boxes` first, and a frozen one second.
  bool find_against(std::span<const NumberedBox> boxes, double budget, NumberPairs& found);

 private:
  // The steps at which a box starts and ends on each axis. Those along columns are its key.
  struct Reach {
    std::array<std::uint16_t, 3> first, last;
    std::uint32_t key;
  };

  Reach reach_of(const FlatBox& box) const;
  template <class Visit>
  void for_cells(const Reach& reach, Visit visit) const;
  void sort_into_cells(std::span<const NumberedBox> boxes, const Lattice& lattice);
  void order_by_key();
  void gather(std::span<const NumberedBox> boxes, std::size_t cell, std::size_t at);

  Lattice lattice_;
  std::array<std::uint32_t, 3> stride_{};
  std::vector<Reach> reaches_;
  std::vector<std::uint32_t> order_, spare_order_;
  std::vector<std::uint32_t> starts_;   // Of each cell's entries.
  std::vector<std::uint32_t> entries_;  // Tags, but with an index into the boxes for the number.
  BoxRows rows_;
  std::vector<std::uint32_t>
      doors_;  // By frozen cell and band of keys: the first row that reaches it.
  int band_shift_ = 0;
  std::vector<CellVisit> visits_;
};

}  // namespace abut::detail
