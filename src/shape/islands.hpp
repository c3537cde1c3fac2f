#pragma once

#include <span>
#include <vector>

#include "abut/shape.hpp"
#include "math/vector.hpp"

namespace abut::detail {

/// One point from each connected piece of a mesh. A piece that doesn't meet a solid's surface is
/// inside it if and only if its point is.
class Islands {
 public:
  struct Island {
    Vec3 point;
    std::uint32_t triangle;  ///< One that has the point as a corner.
  };

  Islands(std::span<const Vec3> vertices, std::span<const Triangle> triangles);

  /// The first island in `box` for which test(island) holds, or null.
  template <class Test>
  const Island* find(const Aabb& box, Test test) const {
    return find(islands_, 0, box, test);
  }

  std::size_t bytes() const { return islands_.capacity() * sizeof(Island); }

 private:
  template <class Test>
  static const Island* find(std::span<const Island> run, int axis, const Aabb& box, Test& test) {
    if (run.empty()) return nullptr;
    const Island& middle = run[run.size() / 2];
    if (holds(box, middle.point) && test(middle)) return &middle;
    const double cut = component(middle.point, axis);
    const Island* found = component(box.lo, axis) <= cut
                              ? find(run.first(run.size() / 2), next(axis), box, test)
                              : nullptr;
    if (found != nullptr || component(box.hi, axis) < cut) return found;
    return find(run.subspan(run.size() / 2 + 1), next(axis), box, test);
  }

  std::vector<Island> islands_;  // A k-d tree: each run's middle divides it, on the axes in turn.
};

}  // namespace abut::detail
