#pragma once

#include <optional>

#include "convex/simplex.hpp"

namespace abut::detail {

/// Where the last search on one pair of cores ended.
struct SimplexMemory {
  std::array<Pieces, 4> pieces;
  int count = 0;
  Vec3 normal{0, 0, 1};
  Pieces top{0, 0};  ///< Those that reach furthest along it, or nearly.
};

/// The best plane found between two cores: their signed distance is at least `gap`.
struct Plane {
  void keep_better(Vec3 direction, double height) {
    if (height > gap) *this = {direction, height};
  }

  Vec3 normal{0, 0, 1};
  double gap = -infinity;
};

/// Gilbert, Johnson and Keerthi's search for the nearest point of a Difference, as Cameron
/// enhanced it. All lengths are in the Difference's unit, and leave out its rounding error.
class Gjk {
 public:
  /// `memory` may be null, and is for these two cores if it is not empty.
  Gjk(const Difference& difference, const SimplexMemory* memory);

  struct Goal {
    double precision = 0;      ///< Stop when the bounds are this close,
    double beyond = infinity;  ///< or the distance is proved above this,
    double inside = 0;         ///< or it is at most this.
  };

  /// May be called again with a stricter goal. Returns false if it can get no further.
  bool run(const Goal& goal);

  void remember(SimplexMemory& memory) const;

  Simplex simplex;
  Plane plane;
  double distance = infinity;  ///< Of the simplex.

 private:
  const Difference& difference_;
  Vec3 direction_;
  Pieces hint_;
  bool guessing_ = false;
  int steps_ = 0, stalls_ = 0;
};

}  // namespace abut::detail
