#pragma once

#include <span>

#include "tree/box_rows.hpp"
#include "tree/packed_tree.hpp"

// Overlaps among aligned boxes, eight at a time. Boxes that only touch overlap. Each function adds
// its pairs to `found`.

namespace abut::detail {

/// Each test of eight boxes takes 1 from `budget`. It gives up, and returns false, once that is
/// below -found.size().
bool visit_cells(const BoxRows& rows, std::span<const CellVisit> visits, double& budget,
                 NumberPairs& found);

void pairs_in_tree(const PackedTree& tree, NumberPairs& found);

/// Each pair has one of `boxes` first.
void boxes_against_tree(const PackedTree& tree, std::span<const NumberedBox> boxes,
                        NumberPairs& found);

}  // namespace abut::detail
