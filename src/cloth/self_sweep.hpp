#pragma once

#include "cloth/fabric.hpp"
#include "cloth/touch.hpp"
#include "convex/stencil.hpp"
#include "simd/moving_walks.hpp"
#include "tree/quad.hpp"

namespace abut::detail::drape {

/// In thicknesses: the gap at which a move counts as a hit, and that which a repair leaves.
inline constexpr double hit_gap = 0.05, repaired_gap = 0.3;

/// A vertex and a face, or two edges, of cloth.
struct Meeting {
  StencilPoints points(std::span<const Vec3> places) const {
    return {places[particle[0]], places[particle[1]], places[particle[2]], places[particle[3]]};
  }

  /// The least height of the second side above the first.
  double gap_along(Vec3 direction, std::span<const Vec3> places) const {
    const Vec3 base = places[particle[0]];
    const auto height = [&](int i) { return dot(direction, places[particle[i]] - base); };
    const double second = height(1), far = std::min(height(2), height(3));
    return kind == StencilKind::vertex_face ? std::min(second, far) : far - std::max(second, 0.0);
  }

  Touch touch(const std::array<double, 4>& weight) const {
    return {.particle = particle, .weight = weight, .count = 4, .normal = normal};
  }

  std::array<Index, 4> particle;
  StencilKind kind;
  bool pressed;  ///< Whether they were touching when last looked at.
  double thickness;
  Vec3 normal;  ///< From the first side to the second, when last looked at.
};

struct SelfHit {
  Meeting meeting;
  std::array<double, 4> weight;
};

/// Continuous collision of the cloths with themselves and each other.
class SelfSweep {
 public:
  /// Finds every hit on the way from `start` to `end`. The same walk fills `ahead` with what may
  /// touch if all goes on for as long again.
  void sweep(const Fabric& fabric, std::span<const Vec3> start, std::span<const Vec3> end,
             std::vector<SelfHit>& hits, std::vector<Meeting>& ahead);

  /// Finds the hits of the particles that are `changed`.
  void sweep_again(const Fabric& fabric, std::span<const Vec3> start, std::span<const Vec3> end,
                   std::span<const std::uint8_t> changed, std::vector<SelfHit>& hits);

 private:
  class Sieve;

  // A triangle in the frame of the boxes, with a corner in each of three lanes.
  struct Sketch {
    Quad<float> at[2][3];
    Quad<float> middle;
    IntQuad particle;  // The last lane has its bits of Wiring::owners.
  };

  struct Share {
    std::vector<SelfHit> hits;
    std::vector<Meeting> ahead;
  };

  struct Job {
    const Fabric& fabric;
    std::span<const Vec3> start, end;
    std::span<const Vec3> beyond;           // Empty in a later sweep.
    std::span<const std::uint8_t> changed;  // Empty in the first.
    float margin = 0;                       // In the frame of the boxes.
  };

  void fit(Job& job, std::span<const Vec3> last, double margin);
  void walk(const Job& job, std::span<const LinkPair> parts, std::vector<SelfHit>& hits);

  MovingTree tree_;
  std::vector<Vec3> beyond_;
  std::vector<std::array<Quad<float>, 2>> floats_;
  std::vector<Sketch> sketches_;
  std::vector<Share> shares_;
};

}  // namespace abut::detail::drape
