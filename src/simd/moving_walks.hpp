#pragma once

#include <vector>

#include "simd/walks.hpp"
#include "tree/moving_tree.hpp"

// Pairs of triangles whose moving boxes meet, between two trees in one frame or within one tree.

namespace abut::detail {

/// A node or leaf of each tree. Within one tree the two may be the same.
struct LinkPair {
  Link a, b;
};

struct MovingTrees {
  const MovingTree &a, &b;
};

/// Divides a whole walk into at least `count` parts, if it has that many.
std::vector<LinkPair> divide_walk(const MovingTrees& trees, std::size_t count, Counters& counters);

/// Visits the pairs under `start` that may meet by `limit`, a time from 0 to 1. The visitor returns
/// the limit from then on, and one below 0 ends the walk. Within one tree each pair comes once.
void visit_moving(const MovingTrees& trees, LinkPair start, double limit, SweepVisitor& visitor,
                  Counters& counters);

}  // namespace abut::detail
