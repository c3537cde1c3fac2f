// Finds the triangles of two trees that may meet, depth first.

#include "simd/targets.hpp"
#include "simd/walks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/overlap_walk.cpp"
#include <hwy/foreach_target.h>

#include "simd/descent-inl.hpp"
#include "simd/triangle_tests-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

template <class T>
class OverlapWalk {
 public:
  HWY_INLINE OverlapWalk(const Relation& relation, const std::array<const BoxTree<T>*, 2>& trees,
                         PairVisitor& visitor, Counters& counters)
      : descent_(relation, trees, counters), test_{descent_.padding()}, visitor_(visitor) {}

  HWY_NOINLINE HWY_FLATTEN bool run(Items items) {
    Items stack[walk_stack_size];
    for (int count = 0;; items = stack[--count]) {
      const Opened<T> opened = descent_.step(items, test_);
      if (opened.leaf != nullptr) {
        if (test_leaf(opened)) return true;
      } else {
        for (unsigned lanes = opened.lanes; lanes != 0; lanes &= lanes - 1) {
          stack[count++] = opened.child(std::countr_zero(lanes));
        }
      }
      if (count == 0) return false;
    }
  }

  // Pairs each child of a node or leaf with those after it, and goes on below.
  void run_within(const BoxTree<T>& tree, Link link) {
    const Item first = link.index() * 8 + (link.is_leaf() ? triangle_bit : 0);
    for (int lane = 0; lane < link.count(); ++lane) {
      const unsigned later = link.lanes() & ~1U << lane;
      const Opened<T> opened = descent_.open(1, link, later, first + lane, test_);
      if (link.is_leaf()) {
        test_leaf(opened);
        continue;
      }
      for (unsigned lanes = opened.lanes; lanes != 0; lanes &= lanes - 1) {
        run(opened.child(std::countr_zero(lanes)));
      }
      run_within(tree, tree.nodes[link.index()].child[lane]);
    }
  }

 private:
  HWY_INLINE bool test_leaf(const Opened<T>& opened) {
    for (int at = 0; at < tree_width; at += lane_count<T>) {
      const unsigned live = opened.lanes >> at & every_lane<T>;
      if (live == 0) continue;
      const Verdict verdict = test_triangles(descent_.probe(), descent_.triangles(opened, at),
                                             all(descent_.padding()), live);
      for (unsigned lanes = verdict.maybe; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const Items pair = descent_.triangle_indices(opened, at + lane);
        if (visitor_.visit(pair.of[0], pair.of[1], (verdict.sure >> lane & 1) != 0)) return true;
      }
    }
    return false;
  }

  Descent<T> descent_;
  Touching<T> test_;
  PairVisitor& visitor_;
};

bool walk_overlaps(const TreePair& trees, PairVisitor& visitor, Counters& counters) {
  return trees.precise[0] != nullptr
             ? OverlapWalk<double>(trees.relation, trees.precise, visitor, counters).run({})
             : OverlapWalk<float>(trees.relation, trees.quick, visitor, counters).run({});
}

template <class T>
void walk_within(const Relation& relation, const std::array<const BoxTree<T>*, 2>& trees,
                 PairVisitor& visitor, Counters& counters) {
  OverlapWalk<T>(relation, trees, visitor, counters)
      .run_within(*trees[0], trees[0]->nodes[0].child[0]);
}

void walk_self_overlaps(const TreePair& trees, PairVisitor& visitor, Counters& counters) {
  if (trees.precise[0] != nullptr) {
    walk_within(trees.relation, trees.precise, visitor, counters);
  } else {
    walk_within(trees.relation, trees.quick, visitor, counters);
  }
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(walk_overlaps);
HWY_EXPORT(walk_self_overlaps);

bool visit_overlaps(const TreePair& trees, PairVisitor& visitor, Counters& counters) {
  return HWY_DYNAMIC_DISPATCH(walk_overlaps)(trees, visitor, counters);
}

void visit_self_overlaps(const TreePair& trees, PairVisitor& visitor, Counters& counters) {
  HWY_DYNAMIC_DISPATCH(walk_self_overlaps)(trees, visitor, counters);
}

}  // namespace abut::detail
#endif
