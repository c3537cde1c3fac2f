#pragma once

#include <span>
#include <vector>

#include "math/vector.hpp"

namespace abut::detail {

/// A convex polyhedron that is cut down by planes. Three edges meet at every corner, so a cut takes
/// only the signs of the corners' heights, and no rounding can tear it.
class Cage {
 public:
  /// Edge k of corner i is 3i + k, and `twins` gives the same edge as seen from its other end. A
  /// walk that comes in by edge k and leaves by the next goes around a face.
  void assign(std::span<const Vec3> corners, std::span<const std::uint32_t> twins);
  void assign(const Aabb& box);

  /// Keeps the points with normal · x <= level. Returns false if there are none.
  bool clip(Vec3 normal, double level);

  std::span<const Vec3> corners() const { return corners_; }
  std::span<const std::uint32_t> twins() const { return twins_; }

 private:
  std::vector<Vec3> corners_, next_corners_;
  std::vector<std::uint32_t> twins_, next_twins_, renumbered_, cut_at_;
  std::vector<double> heights_;
};

}  // namespace abut::detail
