#pragma once

#include "impact/mover.hpp"

namespace abut::detail {

/// Cuts the time in which a mesh may meet another leaf into equal slices, in each of which neither
/// turns far. They depend on the motion alone, and so not on the CPU.
class Slices {
 public:
  /// `other` is a mesh, a convex piece or a halfspace.
  Slices(const MovingLeaf& mesh, const MovingLeaf& other, TimeSpan span, double margin);

  double count() const { return count_; }
  TimeSpan operator[](double slice) const {
    const auto start = [this](double i) {
      return i == count_ ? span_.until : span_.from + (span_.until - span_.from) * (i / count_);
    };
    return {start(slice), start(slice + 1)};
  }

  /// Visits the mesh's triangle and the other's, or 0, for each pair that may be within the margin
  /// in a slice and by `limit`, perhaps more than once. Each visit returns the limit from then on.
  void visit(TimeSpan slice, double limit, SweepVisitor& visitor, Counters& counters);

 private:
  // Accelerations, as in TreeSweep.
  struct Straying {
    double bend, wobble;
  };

  Straying straying(double half_time) const;
  void walk(TimeSpan span, double limit, SweepVisitor& visitor, Counters& counters) const;

  const MovingLeaf& mesh_;
  MovingLeaf other_;  // Less a spin that leaves it in place.
  TimeSpan span_;
  Vec3 offset_, drift_, relative_, axis_;  // In the world: the other's origin and spin, relatively.
  double margin_, error_, count_ = 1;
  double rim_ = 0, speed_ = infinity;  // At a contact: from a body's own spin, and relative.
  double stride_ = 1;                  // The share of a slice that one walk covers.
  double credit_ = 1024;               // The pairs that floats may yet let through for nothing.
  bool precise_ = false;               // Whether the walks have gone over to doubles.
};

}  // namespace abut::detail
