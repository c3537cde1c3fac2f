#pragma once

#include "convex/stencil.hpp"
#include "impact/findings.hpp"
#include "impact/mover.hpp"

namespace abut::detail {

/// One triangle of a mesh that doesn't spin.
MovingTriangle sliding_triangle(const MovingLeaf& mesh, std::uint32_t index);

/// Tests the vertices and edges that two triangles own against each other's.
class TriangleImpacts {
 public:
  TriangleImpacts(const ImpactOptions& options, Findings& findings, Counters& counters)
      : options_(options), findings_(findings), counters_(counters) {}

  /// With `one_mesh`, parts that share a corner are left out.
  void run(const MovingTriangle& a, const MovingTriangle& b, bool one_mesh = false);

  /// Whether the first impact is wanted, and these tests have found one at time 0.
  bool settled() const { return settled_; }

 private:
  // Some corners of a triangle, with the last repeated to make three.
  using Pick = std::array<int, 3>;

  void test(StencilKind kind, const MovingTriangle& a, Pick of_a, const MovingTriangle& b,
            Pick of_b, bool swapped);
  void test_piercing(const MovingTriangle& a, Pick edge, const MovingTriangle& b, bool swapped);
  void offer(Impact impact, const MovingTriangle& a, Pick of_a, const MovingTriangle& b, Pick of_b,
             bool swapped);

  const ImpactOptions& options_;
  Findings& findings_;
  Counters& counters_;
  bool settled_ = false;
};

}  // namespace abut::detail
