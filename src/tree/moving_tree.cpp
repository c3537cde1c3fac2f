#include "tree/moving_tree.hpp"

#include "tree/box_writing.hpp"

namespace abut::detail {

MovingFrame::MovingFrame(const std::array<Aabb, 2>& bounds, double padding) {
  double size = 0;
  for (int end = 0; end < 2; ++end) {
    anchor[end] = (bounds[end].lo + bounds[end].hi) / 2;
    size = std::max(
        {size, max_norm(bounds[end].hi - anchor[end]), max_norm(anchor[end] - bounds[end].lo)});
  }
  scale = normaliser(size + padding + least_size);
  // Below 1, rounding to a float and the sum with this each err by 2^-25 at most.
  room = padding * scale * (1 + 0x1p-22) + 0x1p-23;
}

class MovingTree::Fitter {
 public:
  using Ends = std::array<QuadRange<float>, 2>;

  Ends fit(Link link, std::size_t triangles_below) const {
    std::array<Ends, tree_width> lanes;
    if (link.is_leaf()) {
      for (int lane = 0; lane < link.count(); ++lane)
        lanes[lane] = around(triangles[tree.triangle(link, lane)]);
    } else {
      for_each_lane(link, triangles_below, [&](int lane) {
        lanes[lane] = fit(tree.child(link, lane), triangles_below / link.count());
      });
    }
    MovingBoxes& boxes = tree.boxes_[tree.place_of(link)];
    Ends all;
    for (int end = 0; end < 2; ++end) {
      for (int lane = 0; lane < tree_width; ++lane) {
        all[end].add(lanes[lane][end]);
        for (int k = 0; k < 3; ++k) {
          boxes.lo[end][k][lane] = lanes[lane][end].lo[k];
          boxes.hi[end][k][lane] = lanes[lane][end].hi[k];
        }
      }
    }
    return all;
  }

  Ends around(const Triangle& triangle) const {
    Ends ends;
    for (int end = 0; end < 2; ++end) {
      for (const std::uint32_t corner : triangle)
        ends[end].add(narrowed((vertices[end][corner] - frame.anchor[end]) * frame.scale));
      ends[end].lo -= static_cast<float>(frame.room);
      ends[end].hi += static_cast<float>(frame.room);
    }
    return ends;
  }

  MovingTree& tree;
  std::span<const Triangle> triangles;
  std::array<std::span<const Vec3>, 2> vertices;
  const MovingFrame& frame;
};

void MovingTree::fit(const BoxTree<float>& tree, std::span<const Triangle> triangles,
                     const std::array<std::span<const Vec3>, 2>& vertices,
                     const MovingFrame& frame) {
  tree_ = &tree;
  if (const std::size_t count = tree.nodes.size() + tree.leaves.size(); count > capacity_) {
    boxes_ = std::make_unique_for_overwrite<MovingBoxes[]>(count);
    capacity_ = count;
  }
  Fitter{*this, triangles, vertices, frame}.fit(root(), triangles.size());
}

}  // namespace abut::detail
