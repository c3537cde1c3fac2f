#pragma once

#include "convex/difference.hpp"

namespace abut::detail {

/// How far the weighted corners of a tetrahedron around the origin may miss it, in a Difference's
/// unit. If it is flat, rounded volumes give weights that miss by much more.
inline constexpr double most_residue = 0x1p-46;

/// Up to four vertices of a Difference, and their hull's nearest point to the origin.
struct Simplex {
  void add(const Vertex& added) { vertex[count++] = added; }

  bool has(Pieces pieces) const {
    for (int i = 0; i < count; ++i) {
      if (vertex[i].pieces == pieces) return true;
    }
    return false;
  }

  /// Finds the nearest point and keeps only the vertices that it needs. All four stay if and only
  /// if they hold the origin. With `last_is_nearer`, the last vertex is known to be among them.
  void reduce(bool last_is_nearer = false);

  /// The weighted vertices. They are real points, so `at` bounds the distance whatever the weights.
  Vertex blend() const;

  std::array<Vertex, 4> vertex;
  std::array<double, 4> weight;
  int count = 0;
  Vec3 nearest;  ///< Square to the simplex to within rounding, even when it is very short.
};

}  // namespace abut::detail
