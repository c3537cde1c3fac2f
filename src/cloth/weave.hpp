#pragma once

#include "math/vector.hpp"
#include "shape/weld.hpp"

// The constraints within a cloth. They are kept and solved two at a time, one in each lane of a
// vector that every 64-bit CPU has, so the bits are the same everywhere.

namespace abut::detail::drape {

using Duo = double __attribute__((vector_size(16)));

template <class Number, class Name>
struct ThreadOf {
  std::array<Name, 2> particle;
  Number rest_squared;
  Number share;  ///< Of a correction, for the first end.
};

template <class Number, class Name>
struct HingeOf {
  std::array<Name, 4> particle;
  std::array<Number, 3> weight;  ///< Of all but the first, which makes their sum zero.
  std::array<Number, 4> share;
  Number rest;
};

/// An edge, which keeps its length.
using Thread = ThreadOf<double, Index>;

/// Two triangles on one edge. The weighted sum of their corners is zero when they lie flat, and
/// keeps its length.
using Hinge = HingeOf<double, Index>;

class Weave {
 public:
  Weave(std::span<const Thread> threads, std::span<const Hinge> hinges);

  // One pass. With a stiffness of 1 each constraint is met as its turn comes.
  void pull_threads(Vec3* places, double stiffness) const;
  void flex_hinges(Vec3* places, double stiffness) const;

 private:
  std::vector<ThreadOf<Duo, std::array<Index, 2>>> threads_;
  std::vector<HingeOf<Duo, std::array<Index, 2>>> hinges_;
  bool flat_ = true;
};

}  // namespace abut::detail::drape
