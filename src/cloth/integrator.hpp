#pragma once

#include "cloth/solid_touches.hpp"
#include "cloth/stride.hpp"

namespace abut::detail::drape {

/// Position-based dynamics in many small substeps of one pass each (Macklin et al. 2019). It keeps
/// cloth at its thickness from what it is seen to approach, and promises nothing.
class Integrator {
 public:
  /// Moves the particles and the solids to the end of the stride.
  std::optional<Failure> run(const Fabric& fabric, const Stride& stride, Motion& motion,
                             std::span<Solid> solids);

 private:
  class Run;

  // What one substep does to a panel.
  struct Tuning {
    double stretch, bend, drag;
    int bend_every;
  };

  std::vector<Tuning> tunings_;
  std::vector<Vec3> before_, soon_;
  std::vector<Aabb> boxes_;
  std::vector<Fender> fenders_;
  std::vector<std::vector<Touch>> found_;
  std::vector<Touch> on_cloth_, on_firm_, on_loose_;
  std::vector<Index> floor_of_;
};

}  // namespace abut::detail::drape
