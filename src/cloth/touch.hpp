#pragma once

#include "cloth/fabric.hpp"
#include "cloth/solid.hpp"

namespace abut::detail::drape {

/// Where the particles are, and where they would soon be if nothing acted on them.
struct Outlook {
  std::span<const Vec3> now, soon;
};

/// Keeps a weighted sum of particles in front of a plane, which is on a solid or through the
/// origin.
struct Touch {
  Vec3 sum(std::span<const Vec3> places) const {
    Vec3 total = places[particle[0]] * weight[0];
    for (int i = 1; i < count; ++i) total = total + places[particle[i]] * weight[i];
    return total;
  }

  std::array<Index, 4> particle{};
  std::array<double, 4> weight{};
  int count = 0;
  Index solid = no_index;
  Vec3 normal{};
  double level = 0;  ///< Of the plane, along the normal.
  Vec3 arm{};        ///< From the solid's centre.
  /// The gap to keep. A touch that begins nearer regains its thickness slowly, or it would leap.
  double gap = 0, thickness = 0;
  double friction = 0;
  double slack = 0;  ///< Beyond the gap, when it was last solved.
};

/// Moves particles and solids so that touches hold.
class TouchSolver {
 public:
  /// `before` is where the particles were `seconds` ago.
  TouchSolver(const Fabric& fabric, std::span<Vec3> places, std::span<const Vec3> before,
              std::span<Solid> solids, double seconds)
      : fabric_(fabric), places_(places), before_(before), solids_(solids), seconds_(seconds) {}

  /// One pass. Each gap first grows by `recovery` times its thickness.
  void solve(std::span<Touch> touches, double recovery) const;

  /// The same for touches on solids with mass. A particle that is squeezed against one of `floors`,
  /// as `floor_of` numbers them, stands firm: its own mass could never carry the solid.
  void solve_backed(std::span<Touch> touches, double recovery, std::span<const Touch> floors,
                    std::span<const Index> floor_of) const;

 private:
  template <class Give>
  void solve_one(Touch& touch, double recovery, Give inverse_mass) const;

  const Fabric& fabric_;
  std::span<Vec3> places_;
  std::span<const Vec3> before_;
  std::span<Solid> solids_;
  double seconds_;
};

}  // namespace abut::detail::drape
