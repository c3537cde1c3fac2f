#pragma once

#include "cloth/self_sweep.hpp"

namespace abut::detail::drape {

/// What changes from step to step.
struct Motion {
  std::vector<Vec3> places, velocities;
  std::vector<Meeting> watched;  ///< What may touch in the next stride.
  double foreseen = 0;           ///< For how long a stride it was filled.
  double longest_step = 0;
};

/// A step, or a part of one. It is proved free of hits as one straight move.
struct Stride {
  double seconds() const { return step * (until - from); }

  double step;  ///< The whole one, in seconds.
  double from, until;
  Vec3 gravity;
};

/// Why a stride could not be taken.
struct Failure {
  Index particle;
  Index solid = no_index;  ///< What the cloth cannot escape. With none, it has diverged.
};

/// The first particle that is out of range or is no number.
inline std::optional<Failure> find_stray(const Fabric& fabric, std::span<const Vec3> places) {
  for (Index i = 0; i < places.size(); ++i) {
    if (!(sum_norm(places[i]) <= 4 * most_thicknesses * fabric.thickness[i])) return Failure{i};
  }
  return std::nullopt;
}

}  // namespace abut::detail::drape
