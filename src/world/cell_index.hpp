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
  // A box in one cell. A bucket is a cell, or in columns one step along a cell.
  struct Entry {
    std::uint32_t tag;  // With an index into the boxes for its number.
    std::uint32_t first_bucket, last_bucket;
  };

  void set_lattice(const Lattice& lattice);
  std::size_t list_entries(std::span<const NumberedBox> boxes, std::size_t& next_box,
                           std::size_t most);
  void sort_into_buckets(std::span<const NumberedBox> boxes, const Lattice& lattice);
  template <bool visiting>
  void gather(std::span<const NumberedBox> boxes, std::uint32_t begin, std::uint32_t end);

  Lattice lattice_;
  std::array<std::uint32_t, 3> stride_{};  // From bucket to bucket along each axis.
  std::uint32_t cell_buckets_ = 1;
  std::vector<Entry> listed_, sorted_;
  std::vector<std::uint32_t> starts_;  // Of each bucket's entries.
  std::vector<std::uint32_t> doors_;   // By frozen bucket: the first entry that reaches it.
  BoxRows rows_;
  std::vector<CellVisit> visits_;
};

}  // namespace abut::detail
