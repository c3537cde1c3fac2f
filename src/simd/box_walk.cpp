// Finds the triangles of one tree that are near a box, which stands for a convex shape.

#include "simd/targets.hpp"
#include "simd/walks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/box_walk.cpp"
#include <hwy/foreach_target.h>

#include "simd/box_tests-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

// The box is a probe that is never opened, and is rounded less than one from a tree would be.
template <class T>
class BoxWalk {
 public:
  using V = Lanes<T>;

  HWY_INLINE BoxWalk(const BoxTree<T>& tree, const TreeBox& box)
      : tree_(tree),
        scale_(normaliser(tree.extent.reach + length(box.centre) + length(box.half) + box.error)),
        unit_(static_cast<T>(tree.extent.unit * scale_)) {
    for (int k = 0; k < 3; ++k) {
      centre_[k] = static_cast<T>(component(box.centre, k) * scale_);
      half_[k] = static_cast<T>(component(box.half, k) * scale_);
      for (int i = 0; i < 3; ++i) axes_[i][k] = static_cast<T>(component(box.axes.row[i], k));
    }
    test_.padding = static_cast<T>(box.padding<T>(tree.extent) * scale_);
    set_limit(box.limit);
  }

  HWY_FLATTEN void run(TriangleVisitor& visitor, Counters& counters) {
    Waiting stack[(max_tree_depth + 2) * tree_width];
    stack[0] = {Link(0, false, 1), no_triangle, 0, 0};
    for (int count = 1; count > 0;) {
      const Waiting top = stack[--count];
      if (top.bound > test_.limit) continue;
      if (top.triangle != no_triangle) {
        ++counters.primitive_tests;
        set_limit(visitor.visit(top.triangle));
        continue;
      }
      counters.volume_tests += top.link.count();
      const int base = count;
      for (unsigned lanes = open(top.link); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        int at = count++;
        for (; at > base && stack[at - 1].rank < test_.rank[lane]; --at) stack[at] = stack[at - 1];
        stack[at] = {top.link, no_triangle, test_.bound[lane], test_.rank[lane]};
        if (top.link.is_leaf()) {
          stack[at].triangle = tree_.leaves[top.link.index()].triangle[lane];
        } else {
          stack[at].link = tree_.nodes[top.link.index()].child[lane];
        }
      }
    }
  }

 private:
  static constexpr std::uint32_t no_triangle = ~std::uint32_t{0};

  struct Waiting {
    Link link;
    std::uint32_t triangle;
    T bound, rank;
  };

  HWY_INLINE void set_limit(double distance) {
    constexpr double beyond_span = 4;
    const auto limit =
        static_cast<T>(std::clamp(distance * scale_, 0.0, beyond_span) + 1.5 * test_.padding);
    test_.limit = distance < 0 ? -1 : limit * limit;
  }

  HWY_INLINE unsigned open(Link link) {
    const Triple<V> axes{spread(axes_[0]), spread(axes_[1]), spread(axes_[2])};
    const V unit = all(unit_);
    unsigned kept = 0;
    for (int at = 0; at < tree_width; at += lane_count<T>) {
      const unsigned live = link.lanes() >> at & every_lane<T>;
      if (live == 0) continue;
      if (link.is_leaf()) {
        kept |= test_(triangles_in_box(tree_.leaves[link.index()], at, unit, axes, centre_, half_),
                      live, at)
                << at;
      } else {
        kept |= test_(box_and_boxes(tree_.nodes[link.index()], at, unit, axes, centre_, half_),
                      live, at)
                << at;
      }
    }
    return kept;
  }

  const BoxTree<T>& tree_;
  double scale_;
  T unit_, axes_[3][3], centre_[3], half_[3];
  Near<T> test_;
};

void walk_quick_box(const BoxTree<float>& tree, const TreeBox& box, TriangleVisitor& visitor,
                    Counters& counters) {
  BoxWalk<float>(tree, box).run(visitor, counters);
}

void walk_precise_box(const BoxTree<double>& tree, const TreeBox& box, TriangleVisitor& visitor,
                      Counters& counters) {
  BoxWalk<double>(tree, box).run(visitor, counters);
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(walk_quick_box);
HWY_EXPORT(walk_precise_box);

void visit_around(const BoxTree<float>& tree, const TreeBox& box, TriangleVisitor& visitor,
                  Counters& counters) {
  HWY_DYNAMIC_DISPATCH(walk_quick_box)(tree, box, visitor, counters);
}

void visit_around(const BoxTree<double>& tree, const TreeBox& box, TriangleVisitor& visitor,
                  Counters& counters) {
  HWY_DYNAMIC_DISPATCH(walk_precise_box)(tree, box, visitor, counters);
}

}  // namespace abut::detail
#endif
