#pragma once

#include "math/parallel.hpp"
#include "tree/box_tree.hpp"
#include "tree/quad.hpp"

// What building a tree shares with refitting one.

namespace abut::detail {

/// Above this many triangles a node's children are made side by side.
inline constexpr std::size_t parallel_triangles = 8192;

/// Calls visit(lane) for the lanes of a node with about this many triangles below it.
template <class Visit>
void for_each_lane(Link node, std::size_t triangles, Visit visit) {
  const auto run = [&visit](std::size_t begin, std::size_t end) {
    for (std::size_t lane = begin; lane < end; ++lane) visit(static_cast<int>(lane));
  };
  triangles > parallel_triangles ? parallel_for(node.count(), run) : run(0, node.count());
}

/// Sets the centre and the unit for corners within `bounds`, and gives their radius.
inline double centre_on(const Aabb& bounds, TreeExtent& extent) {
  extent.centre = (bounds.lo + bounds.hi) / 2;
  const double radius =
      length(highest(bounds.hi - extent.centre, extent.centre - bounds.lo)) + least_size;
  extent.unit = 1 / normaliser(radius);
  return radius;
}

/// Writes boxes, and keeps what a TreeExtent says of them.
class BoxWriter {
 public:
  /// `range` is along `axes`.
  template <class T>
  void write(const Mat3& axes, const QuadRange<T>& range, T padding, bool leaf, Node<T>& node,
             int lane) {
    const Quad<T> middle = (range.lo + range.hi) / 2, half = (range.hi - range.lo) / 2 + padding;
    const Vec3 centre = transposed_times(axes, {middle[0], middle[1], middle[2]});
    for (int k = 0; k < 3; ++k) {
      node.centre[k][lane] = static_cast<T>(component(centre, k));
      node.half[k][lane] = half[k];
      for (int j = 0; j < 3; ++j) node.axis[k][j][lane] = static_cast<T>(component(axes.row[k], j));
    }
    node.size[lane] = std::sqrt(half[0] * half[1] + half[1] * half[2] + half[2] * half[0]);
    reach_ = std::max(reach_, length(centre) + length({half[0], half[1], half[2]}));
    if (leaf) ++leaf_widths_[std::clamp(-std::ilogb(std::max({half[0], half[1], half[2]})), 0, 63)];
  }

  void add(const BoxWriter& other) {
    reach_ = std::max(reach_, other.reach_);
    for (std::size_t i = 0; i < leaf_widths_.size(); ++i) leaf_widths_[i] += other.leaf_widths_[i];
  }

  /// Once every box is counted.
  template <class T>
  void finish(BoxTree<T>& tree) const {
    int i = 0;
    for (std::size_t wider = leaf_widths_[0]; 4 * wider < 3 * tree.leaves.size();)
      wider += leaf_widths_[++i];
    tree.extent.reach = reach_ * tree.extent.unit * (1 + 4 * tree_roundoff<T>);
    tree.extent.grain = std::ldexp(tree.extent.unit, 1 - i);
  }

 private:
  double reach_ = 0;
  std::array<std::uint32_t, 64> leaf_widths_{};  // Entry i counts those of about 2^(1 - i).
};

}  // namespace abut::detail
