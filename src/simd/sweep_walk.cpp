// Finds the triangles of two trees that may meet in a slice of time, earlier ones first.

#include "simd/targets.hpp"
#include "simd/walks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/sweep_walk.cpp"
#include <hwy/foreach_target.h>

#include "simd/sweep_tests-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

template <class T>
class SweepWalk {
 public:
  HWY_INLINE SweepWalk(const Relation& relation, const std::array<const BoxTree<T>*, 2>& trees,
                       const TreeSweep& sweep, Counters& counters)
      : trees_(trees),
        descent_(relation, trees, counters),
        test_(relation, sweep, descent_),
        lone_box_(sweep.lone_box) {
    set_limit(sweep.limit);
  }

  HWY_FLATTEN void run(SweepVisitor& visitor) {
    stack_[0] = {{}, -1};
    for (int count = 1; count > 0;) {
      const auto [items, enter] = stack_[--count];
      if (enter > test_.limit) continue;
      if ((items.of[0] & (lone_box_ ? triangle_bit : items.of[1]) & triangle_bit) != 0) {
        set_limit(visitor.visit(index_of(0, items), lone_box_ ? 0 : index_of(1, items)));
        continue;
      }
      test_.from = enter;
      Opened<T> opened = descent_.step(items, test_);
      if (opened.leaf != nullptr) opened.lanes = test_leaf(opened);
      const int base = count;
      for (unsigned lanes = opened.lanes; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        int at = count++;
        for (; at > base && stack_[at - 1].enter < test_.enter[lane]; --at)
          stack_[at] = stack_[at - 1];
        stack_[at] = {opened.child(lane), test_.enter[lane]};
      }
    }
  }

 private:
  struct Waiting {
    Items items;
    T enter;
  };

  HWY_INLINE void set_limit(double limit) {
    test_.limit = static_cast<T>(std::clamp(limit, -2.0, 1.0));
  }

  HWY_INLINE std::uint32_t index_of(int side, Items items) const {
    const Item at = items.of[side] & ~triangle_bit;
    return trees_[side]->leaves[at / 8].triangle[at % 8];
  }

  HWY_INLINE unsigned test_leaf(const Opened<T>& opened) {
    unsigned kept = 0;
    for (int at = 0; at < tree_width; at += lane_count<T>) {
      const unsigned live = opened.lanes >> at & every_lane<T>;
      if (live == 0) continue;
      kept |=
          test_.triangles(opened.side, descent_.probe(), descent_.triangles(opened, at), live, at)
          << at;
    }
    return kept;
  }

  const std::array<const BoxTree<T>*, 2>& trees_;
  Descent<T> descent_;
  Sweeping<T> test_;
  bool lone_box_;
  Waiting stack_[walk_stack_size];
};

void walk_sweep(const TreePair& trees, const TreeSweep& sweep, SweepVisitor& visitor,
                Counters& counters) {
  if (trees.precise[0] != nullptr) {
    SweepWalk<double>(trees.relation, trees.precise, sweep, counters).run(visitor);
  } else {
    SweepWalk<float>(trees.relation, trees.quick, sweep, counters).run(visitor);
  }
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(walk_sweep);

void visit_sweep(const TreePair& trees, const TreeSweep& sweep, SweepVisitor& visitor,
                 Counters& counters) {
  HWY_DYNAMIC_DISPATCH(walk_sweep)(trees, sweep, visitor, counters);
}

}  // namespace abut::detail
#endif
