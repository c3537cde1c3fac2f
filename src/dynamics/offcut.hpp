#pragma once

#include <span>
#include <vector>

#include "dynamics/shared_volume.hpp"
#include "math/vector.hpp"

namespace abut::detail {

/// Keeps the points x with normal · x <= level. The normal may have any length.
struct Blade {
  Vec3 normal;
  double level;
};

/// Sums over solids that don't overlap, as seen along one direction.
struct VolumeSum {
  /// `depth` is how far the shapes overlap along `normal`, which has unit length.
  SharedVolume finish(Vec3 normal, double depth) const {
    return {volume, moment / volume, normal, std::max(shadow, depth > 0 ? volume / depth : 0)};
  }

  double volume = 0;
  Vec3 moment{};      ///< The integral of position.
  double shadow = 0;  ///< The area of the outline.
};

/// What is left of a prism as planes cut it. Three edges meet at each corner, and a cut rewires
/// them by its corners' sides alone (Powell and Abel, 2015), so rounding cannot tear the surface.
class Offcut {
 public:
  /// Starts again from a flat convex polygon that is swept along `step`.
  void sweep(std::span<const Vec3> ring, Vec3 step);
  void fill(const Aabb& box);

  void cut(const Blade& blade);
  void cut(std::span<const Blade> blades);

  /// Whether some corner is on the side that the blade would keep.
  bool reaches(const Blade& blade) const {
    return std::ranges::any_of(
        corners_, [&](const Corner& c) { return dot(blade.normal, c.at) <= blade.level; });
  }

  /// `view` has unit length.
  void add_to(VolumeSum& sum, Vec3 view);

 private:
  // Corner c has the half-edges 4c, 4c + 1 and 4c + 2, which leave it in turn.
  struct Corner {
    Vec3 at;
    double height;  // Above the last blade.
    std::array<std::uint32_t, 3> twin;
    std::uint32_t mark;
  };

  std::uint32_t& twin(std::uint32_t edge) { return corners_[edge / 4].twin[edge % 4]; }
  std::uint32_t after(std::uint32_t edge) {
    const std::uint32_t back = twin(edge);
    return back % 4 == 2 ? back - 2 : back + 1;
  }
  void drop_corners_above();

  std::vector<Corner> corners_;
};

}  // namespace abut::detail
