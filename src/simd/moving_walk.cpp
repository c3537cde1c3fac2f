#include "simd/moving_walks.hpp"
#include "simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/moving_walk.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

class MovingWalk {
 public:
  using V = Lanes<float>;

  MovingWalk(const MovingTrees& trees, double limit, Counters& counters)
      : trees_(trees), counters_(counters), limit_(static_cast<float>(limit)) {}

  // Calls below(pair) for what lies under a pair that is not two leaves.
  template <class Below>
  HWY_INLINE void open(LinkPair pair, Below below) {
    const auto& [a, b] = trees_;
    const bool same = is_same(pair);
    unsigned any = 0;
    for (int i = 0; i < pair.a.count(); ++i) {
      unsigned lanes = meeting(pair, i, same);
      any |= lanes;
      if (pair.a.is_leaf()) continue;
      const Link child = a.child(pair.a, i);
      if (same) below({child, child});
      if (pair.b.is_leaf() && lanes != 0) below({child, pair.b});
      for (; lanes != 0 && !pair.b.is_leaf(); lanes &= lanes - 1)
        below({child, b.child(pair.b, std::countr_zero(lanes))});
    }
    for (; any != 0 && pair.a.is_leaf(); any &= any - 1)
      below({pair.a, b.child(pair.b, std::countr_zero(any))});
  }

  void run(LinkPair pair, SweepVisitor& visitor) {
    if (limit_ < 0) return;
    if (!pair.a.is_leaf() || !pair.b.is_leaf())
      return open(pair, [&](LinkPair below) HWY_ATTR { run(below, visitor); });
    for (int i = 0; i < pair.a.count(); ++i) {
      for (unsigned lanes = meeting(pair, i, is_same(pair)); lanes != 0; lanes &= lanes - 1) {
        limit_ = static_cast<float>(visitor.visit(
            trees_.a.triangle(pair.a, i), trees_.b.triangle(pair.b, std::countr_zero(lanes))));
        if (limit_ < 0) return;
      }
    }
  }

 private:
  HWY_INLINE bool is_same(LinkPair pair) const { return &trees_.a[pair.a] == &trees_.b[pair.b]; }

  // The lanes of b that meet one of a. Each side's gap is a line in time, and must close.
  HWY_INLINE unsigned meeting(LinkPair pair, int lane, bool same) {
    const MovingBoxes &a = trees_.a[pair.a], &b = trees_.b[pair.b];
    const unsigned wanted = pair.b.lanes() & (same ? ~1U << lane : ~0U);
    counters_.volume_tests += hwy::PopCount(wanted);
    const V zero = all(0.0F);
    unsigned kept = 0;
    for (int at = 0; at < tree_width; at += lane_count<float>) {
      V gap[6][2], always = zero, ever = zero;
      ABUT_UNROLL for (int side = 0; side < 6; ++side) {
        ABUT_UNROLL for (int end = 0; end < 2; ++end) {
          const int k = side / 2;
          gap[side][end] = side % 2 == 0 ? load(b.lo[end][k] + at) - all(a.hi[end][k][lane])
                                         : all(a.lo[end][k][lane]) - load(b.hi[end][k] + at);
        }
        always = hn::Max(always, hn::Min(gap[side][0], gap[side][1]));
        ever = hn::Max(ever, gap[side][0]);
      }
      unsigned live = wanted >> at & at_most(always, zero);
      if ((live & ~at_most(ever, zero)) != 0) {
        V enter = zero, exit = all(limit_);
        for (const auto& [first, last] : gap) {
          const V time = first / (first - last);
          enter = hn::Max(enter, hn::IfThenElseZero(hn::Gt(first, zero), time));
          exit = hn::Min(exit, hn::IfThenElse(hn::Gt(last, zero), time, exit));
        }
        live &= at_most(enter, exit + all(0x1p-20F));
      }
      kept |= live << at;
    }
    return kept;
  }

  const MovingTrees& trees_;
  Counters& counters_;
  float limit_;
};

void divide_moving(const MovingTrees& trees, std::size_t count, std::vector<LinkPair>& parts,
                   Counters& counters) {
  MovingWalk walk(trees, 1, counters);
  for (bool opened = true; opened && parts.size() < count;) {
    std::vector<LinkPair> finer;
    opened = false;
    for (const LinkPair pair : parts) {
      if (pair.a.is_leaf() && pair.b.is_leaf()) {
        finer.push_back(pair);
      } else {
        opened = true;
        walk.open(pair, [&finer](LinkPair below) HWY_ATTR { finer.push_back(below); });
      }
    }
    parts = std::move(finer);
  }
}

void walk_moving(const MovingTrees& trees, LinkPair start, double limit, SweepVisitor& visitor,
                 Counters& counters) {
  MovingWalk(trees, limit, counters).run(start, visitor);
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(divide_moving);
HWY_EXPORT(walk_moving);

std::vector<LinkPair> divide_walk(const MovingTrees& trees, std::size_t count, Counters& counters) {
  std::vector<LinkPair> parts{{trees.a.root(), trees.b.root()}};
  HWY_DYNAMIC_DISPATCH(divide_moving)(trees, count, parts, counters);
  return parts;
}

void visit_moving(const MovingTrees& trees, LinkPair start, double limit, SweepVisitor& visitor,
                  Counters& counters) {
  HWY_DYNAMIC_DISPATCH(walk_moving)(trees, start, limit, visitor, counters);
}

}  // namespace abut::detail
#endif
