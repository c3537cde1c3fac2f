#pragma once

#include <algorithm>
#include <numeric>

#include "abut/query.hpp"
#include "harness/contender.hpp"
#include "math/vector.hpp"

// Binary trees of spheres and of axis-aligned boxes, as the textbooks have them, in scalar doubles.
// They are here to be measured against oriented boxes.

namespace abut::bench {

/// How the second mesh lies in the first one's frame.
struct Placed {
  explicit Placed(const Pose& pose) : rotation(detail::rotation_of(pose)), shift(pose.xyz()) {
    for (int i = 0; i < 3; ++i) spread.row[i] = detail::absolute(rotation.row[i]);
  }
  Vec3 apply(Vec3 point) const { return rotation * point + shift; }

  detail::Mat3 rotation, spread;
  Vec3 shift;
};

struct SphereVolume {
  SphereVolume(std::span<const Vec3> points, const Aabb& box) : centre((box.lo + box.hi) / 2) {
    for (const Vec3& point : points) radius = std::max(radius, detail::length(point - centre));
  }
  double size() const { return radius; }
  bool meets(const SphereVolume& other, const Placed& placed) const {
    const Vec3 step = placed.apply(other.centre) - centre;
    return dot(step, step) <= (radius + other.radius) * (radius + other.radius);
  }

  Vec3 centre;
  double radius = 0;
};

/// Aligned with its own mesh's axes, and tested on the six face axes (van den Bergen's choice).
struct AlignedVolume {
  AlignedVolume(std::span<const Vec3> /*points*/, const Aabb& box)
      : centre((box.lo + box.hi) / 2), half((box.hi - box.lo) / 2) {}
  double size() const { return dot(half, half); }
  bool meets(const AlignedVolume& other, const Placed& placed) const {
    const auto fits = [](Vec3 step, Vec3 room) { return detail::holds({-room, room}, step); };
    const Vec3 step = placed.apply(other.centre) - centre;
    return fits(step, half + placed.spread * other.half) &&
           fits(transposed_times(placed.rotation, step),
                other.half + transposed_times(placed.spread, half));
  }

  Vec3 centre, half;
};

/// By separating axes. Coplanar pairs are not told apart, and the shells have none.
inline bool triangles_cross(const detail::Corners& a, const detail::Corners& b) {
  const auto separates = [&](Vec3 n) {
    const auto [lo_a, hi_a] = std::minmax({dot(n, a[0]), dot(n, a[1]), dot(n, a[2])});
    const auto [lo_b, hi_b] = std::minmax({dot(n, b[0]), dot(n, b[1]), dot(n, b[2])});
    return lo_a > hi_b || lo_b > hi_a;
  };
  const auto edge = [](const detail::Corners& t, int i) { return t[detail::next(i)] - t[i]; };
  if (separates(cross(edge(a, 0), edge(a, 1))) || separates(cross(edge(b, 0), edge(b, 1))))
    return false;
  for (int i = 0; i < 9; ++i) {
    if (separates(cross(edge(a, i / 3), edge(b, i % 3)))) return false;
  }
  return true;
}

template <class Volume>
class ClassicTree {
 public:
  explicit ClassicTree(const MeshData& data) {
    for (const auto [a, b, c] : data.triangles) {
      triangles_.push_back({data.vertices[a], data.vertices[b], data.vertices[c]});
    }
    grow(0, triangles_.size());
  }

  /// The number of pairs of triangles that cross.
  std::size_t crossings(const ClassicTree& other, const Placed& placed, Counters& counters,
                        std::size_t i = 0, std::size_t j = 0) const {
    const Node &a = nodes_[i], &b = other.nodes_[j];
    ++counters.volume_tests;
    if (!a.volume.meets(b.volume, placed)) return 0;
    if (a.second == 0 && b.second == 0) {
      ++counters.primitive_tests;
      const auto& [p, q, r] = other.triangles_[b.triangle];
      return triangles_cross(triangles_[a.triangle],
                             {placed.apply(p), placed.apply(q), placed.apply(r)});
    }
    if (b.second == 0 || (a.second != 0 && a.volume.size() > b.volume.size())) {
      return crossings(other, placed, counters, i + 1, j) +
             crossings(other, placed, counters, a.second, j);
    }
    return crossings(other, placed, counters, i, j + 1) +
           crossings(other, placed, counters, i, b.second);
  }

 private:
  struct Node {
    Volume volume;
    std::size_t triangle, second;  // The first child comes next. A leaf has no second.
  };

  void grow(std::size_t first, std::size_t count) {
    const std::span<detail::Corners> run = std::span(triangles_).subspan(first, count);
    std::vector<Vec3> points;
    for (const detail::Corners& t : run) points.insert(points.end(), t.begin(), t.end());
    const Aabb box =
        std::accumulate(points.begin(), points.end(), detail::empty_box, detail::including);
    const std::size_t index = nodes_.size();
    nodes_.push_back({Volume(points, box), first, 0});
    if (count == 1) return;
    const int axis = detail::longest_axis(box.hi - box.lo);
    std::ranges::nth_element(
        run, run.begin() + std::ssize(run) / 2, {},
        [axis](const detail::Corners& t) { return detail::component(t[0] + t[1] + t[2], axis); });
    grow(first, count / 2);
    nodes_[index].second = nodes_.size();
    grow(first + count / 2, count - count / 2);
  }

  std::vector<detail::Corners> triangles_;
  std::vector<Node> nodes_;
};

}  // namespace abut::bench
