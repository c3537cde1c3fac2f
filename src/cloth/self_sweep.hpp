#pragma once

#include "cloth/fans.hpp"
#include "cloth/meeting.hpp"
#include "simd/moving_walks.hpp"

namespace abut::detail::drape {

/// In thicknesses: the gap at which a move counts as a hit, and that which a repair leaves.
inline constexpr double hit_gap = 0.05, repaired_gap = 0.3;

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

  struct Tag {
    IntQuad particle;  // The last lane has its bits of Wiring::owners.
    IntQuad calm;      // The particles whose fans need no tests, and -1 for the rest.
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
  FanTest fans_;
  std::vector<Track> tracks_;
  std::vector<std::uint8_t> calm_;
  std::vector<Tag> tags_;
  std::vector<Share> shares_;
};

}  // namespace abut::detail::drape
