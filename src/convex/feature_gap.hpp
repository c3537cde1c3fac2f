#pragma once

#include "convex/difference.hpp"
#include "convex/feature_graph.hpp"

namespace abut::detail {

/// A box or a hull, for support queries and for walking.
struct Walkable {
  const Core& core;
  const FeatureGraph& graph;
};

/// The nearest features of two polytopes. Points are in a's frame.
struct FeatureGap {
  FeaturePair features;
  std::array<Vec3, 2> points;
  double distance;  ///< 0 unless a plane proves that they are apart.
  double error;     ///< The rounding in a gap between them. `distance` is right to 8 times this.
};

/// Walks from `start`, whose features may be of no kind. GJK answers if the walk cycles, or if no
/// plane bears out where it ends.
FeatureGap feature_gap(const Walkable& a, const Walkable& b, const Placing& b_in_a,
                       FeaturePair start, Counters& counters);

}  // namespace abut::detail
