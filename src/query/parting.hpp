#pragma once

#include <span>

#include "abut/query.hpp"

namespace abut::detail {

/// A translation of b, as a unit direction and a length.
struct Move {
  Vec3 direction;
  double length;
};

struct PartingSearch {
  const Shape& a;
  const Pose& pose_a;
  const Shape& b;
  const Pose& pose_b;
  Counters* counters;
  bool is_curved;  ///< Then each test is dear, and the more so the finer it is.
};

/// A short move of b that leaves two colliding shapes just apart. `hints` are moves that part one
/// pair of pieces, longest first, and nothing shorter than the first can do. If that one does, to
/// within `tolerance`, it is the answer. The length is infinite if no move was found.
Move find_parting(const PartingSearch& shapes, std::span<const Move> hints, double tolerance);

/// For shapes that only touch: a tiny move that parts them. Its length is infinite if none is
/// found, as in an exact fit. `normals` are those of the points of contact, and there is one at
/// least.
Move find_nudge(const PartingSearch& shapes, std::span<const Vec3> normals, double tolerance);

}  // namespace abut::detail
