#pragma once

#include "impact/mover.hpp"

namespace abut::detail {

/// Cuts the time in which a mesh may meet another leaf into equal slices, in each of which every
/// point goes nearly straight. They depend on the motion alone, and so not on the CPU.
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

  /// Calls visit(the mesh's triangle, the other's or 0) for the pairs that may be within the margin
  /// in a slice, and by `limit`. Each call returns the limit from then on.
  template <class Visit>
  void visit(TimeSpan slice, double limit, Counters& counters, Visit visit) const {
    struct Visitor final : SweepVisitor {
      Visitor(TimeSpan given, Visit& each) : slice(given), function(each) {}
      double visit(std::uint32_t a, std::uint32_t b) override { return place(function(a, b)); }
      double place(double time) const {
        if (time < slice.from) return -2;
        return time >= slice.until ? 1 : 2 * (time - slice.from) / (slice.until - slice.from) - 1;
      }
      TimeSpan slice;
      Visit& function;
    } visitor(slice, visit);
    walk(slice, visitor.place(limit), visitor, counters);
  }

 private:
  void walk(TimeSpan slice, double limit, SweepVisitor& visitor, Counters& counters) const;
  void bound_straying(double half_slice);

  const MovingLeaf &mesh_, &other_;
  TimeSpan span_;
  Vec3 offset_, drift_, relative_, axis_;  // In the world: the other's origin and spin, relatively.
  double margin_, error_, count_ = 1;
  double rim_ = 0, speed_ = infinity;  // At a contact: from a body's own spin, and relative.
  double bend_ = 0, wobble_ = 0;       // Accelerations, as in TreeSweep.
};

}  // namespace abut::detail
