#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "math/vector.hpp"

namespace abut::detail {

struct Point2 {
  double x = 0, y = 0;

  friend constexpr bool operator==(const Point2&, const Point2&) = default;
};

/// Twice the signed area of a triangle: positive if it runs anticlockwise.
inline double twice_area(Point2 a, Point2 b, Point2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// 1 if `p` is left of the line from `a` to `b`, -1 if right, and 0 if moving the points by `blur`
/// could put it on the line.
inline int side_of(Point2 a, Point2 b, Point2 p, double blur) {
  const double area = twice_area(a, b, p);
  const double reach =
      std::abs(b.x - a.x) + std::abs(b.y - a.y) + std::abs(p.x - a.x) + std::abs(p.y - a.y);
  return area > blur * reach ? 1 : (area < -blur * reach ? -1 : 0);
}

/// A k-d tree of a polygon's corners, for finding the marked ones in a triangle.
class CornerTree {
 public:
  CornerTree(std::span<const Point2> points, double blur)
      : points_(points), blur_(blur), nodes_(points.size()), node_of_(points.size()) {
    std::vector<std::uint32_t> order(points.size());
    std::iota(order.begin(), order.end(), 0U);
    build(order, 0, size());
  }

  void mark(std::uint32_t corner, bool marked) {
    const std::uint32_t target = node_of_[corner];
    if (nodes_[target].marked == marked) return;
    nodes_[target].marked = marked;
    for (std::uint32_t begin = 0, end = size();;) {
      const std::uint32_t middle = std::midpoint(begin, end);
      nodes_[middle].marked_below += marked ? 1 : -1;
      if (middle == target) return;
      if (target < middle) {
        end = middle;
      } else {
        begin = middle + 1;
      }
    }
  }

  /// Whether `test` holds for a marked corner. It is tried on all that lie in the anticlockwise
  /// `triangle` or on its edges, and on some others.
  template <class Test>
  bool any_in(const std::array<Point2, 3>& triangle, const Test& test) {
    Box around{triangle[0], triangle[0]};
    around.include(triangle[1]);
    around.include(triangle[2]);
    return search(triangle, around, test, 0, size());
  }

  /// The nodes that searches have visited.
  std::uint64_t steps() const { return steps_; }

 private:
  struct Box {
    Point2 lo, hi;

    void include(Point2 p) {
      lo = {std::min(lo.x, p.x), std::min(lo.y, p.y)};
      hi = {std::max(hi.x, p.x), std::max(hi.y, p.y)};
    }
  };

  // The node of a range of the array is at its middle.
  struct Node {
    Box box;
    std::uint32_t corner = 0;
    std::int32_t marked_below = 0;
    bool marked = false;
  };

  std::uint32_t size() const { return static_cast<std::uint32_t>(nodes_.size()); }

  void build(std::vector<std::uint32_t>& order, std::uint32_t begin, std::uint32_t end) {
    if (begin == end) return;
    Box box{points_[order[begin]], points_[order[begin]]};
    for (std::uint32_t i = begin; i < end; ++i) box.include(points_[order[i]]);
    const auto axis = box.hi.x - box.lo.x >= box.hi.y - box.lo.y ? &Point2::x : &Point2::y;
    const std::uint32_t middle = std::midpoint(begin, end);
    std::nth_element(
        order.begin() + begin, order.begin() + middle, order.begin() + end,
        [&](std::uint32_t a, std::uint32_t b) { return points_[a].*axis < points_[b].*axis; });
    nodes_[middle] = {.box = box, .corner = order[middle]};
    node_of_[order[middle]] = middle;
    build(order, begin, middle);
    build(order, middle + 1, end);
  }

  bool misses(const Box& box, const std::array<Point2, 3>& triangle, const Box& around) const {
    const double gap = std::max({box.lo.x - around.hi.x, around.lo.x - box.hi.x,
                                 box.lo.y - around.hi.y, around.lo.y - box.hi.y});
    if (gap > 2 * blur_) return true;
    for (int i = 0; i < 3; ++i) {
      const Point2 a = triangle[i], b = triangle[next(i)];
      const Point2 leftmost{b.y > a.y ? box.lo.x : box.hi.x, b.x > a.x ? box.hi.y : box.lo.y};
      if (side_of(a, b, leftmost, 2 * blur_) < 0) return true;
    }
    return false;
  }

  template <class Test>
  bool search(const std::array<Point2, 3>& triangle, const Box& around, const Test& test,
              std::uint32_t begin, std::uint32_t end) {
    if (begin == end) return false;
    ++steps_;
    const std::uint32_t middle = std::midpoint(begin, end);
    const Node& node = nodes_[middle];
    if (node.marked_below == 0 || misses(node.box, triangle, around)) return false;
    return (node.marked && test(node.corner)) || search(triangle, around, test, begin, middle) ||
           search(triangle, around, test, middle + 1, end);
  }

  std::span<const Point2> points_;
  double blur_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> node_of_;
  std::uint64_t steps_ = 0;
};

}  // namespace abut::detail
