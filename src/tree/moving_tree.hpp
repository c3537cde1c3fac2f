#pragma once

#include <array>
#include <memory>

#include "math/vector.hpp"
#include "tree/box_tree.hpp"

namespace abut::detail {

/// Eight aligned boxes at time 0 and at time 1. A box that goes straight from the one to the other
/// holds points that go straight, so what moves together costs no more than what is still.
struct alignas(32) MovingBoxes {
  float lo[2][3][tree_width], hi[2][3][tree_width];
};

/// What the coordinates of the boxes mean. Trees that are tested together share one.
struct MovingFrame {
  /// For points within these bounds at the two times, and boxes that reach `padding` beyond them.
  MovingFrame(const std::array<Aabb, 2>& bounds, double padding);

  std::array<Vec3, 2> anchor;
  double scale, room;
};

/// Such boxes for the nodes and leaves of a tree whose grouping of the triangles they borrow.
class MovingTree {
 public:
  /// Linear in the triangles. It uses the threads that the caller has.
  void fit(const BoxTree<float>& tree, std::span<const Triangle> triangles,
           const std::array<std::span<const Vec3>, 2>& vertices, const MovingFrame& frame);

  Link root() const { return tree_->nodes[0].child[0]; }
  Link child(Link node, int lane) const { return tree_->nodes[node.index()].child[lane]; }
  std::uint32_t triangle(Link leaf, int lane) const {
    return tree_->leaves[leaf.index()].triangle[lane];
  }
  const MovingBoxes& operator[](Link link) const { return boxes_[place_of(link)]; }

 private:
  class Fitter;

  std::size_t place_of(Link link) const {
    return link.index() + (link.is_leaf() ? tree_->nodes.size() : 0);
  }

  const BoxTree<float>* tree_ = nullptr;
  std::unique_ptr<MovingBoxes[]> boxes_;
  std::size_t capacity_ = 0;
};

}  // namespace abut::detail
