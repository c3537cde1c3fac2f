// Finds the nearest triangles of two trees, or those within a margin, by branch and bound.

#include <algorithm>

#include "simd/targets.hpp"
#include "simd/walks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/near_walk.cpp"
#include <hwy/foreach_target.h>

#include "simd/descent-inl.hpp"
#include "simd/triangle_tests-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

template <class T>
struct Waiting {
  Items items;
  T bound, rank;
};

// The pairs still to be opened. The walk dives to a leaf, nearest child first, and then restarts
// from the nearest pair of all, which tightens the limit early. Once that has had time to settle
// it stays depth first, which is cheaper.
template <class T>
class Frontier {
 public:
  explicit Frontier(int restarts) : restarts_(restarts) {
    if (restarts > 0) heap_ = &cleared_heap();
  }

  HWY_INLINE void push(const Opened<T>& opened, const Near<T>& test) {
    const int base = count_;
    for (unsigned lanes = opened.lanes; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      int at = count_++;
      for (; at > base && stack_[at - 1].rank < test.rank[lane]; --at) stack_[at] = stack_[at - 1];
      stack_[at] = {opened.child(lane), test.bound[lane], test.rank[lane]};
    }
  }

  HWY_INLINE void end_dive(T limit) {
    if (restarts_ == 0) return;
    --restarts_;
    for (; count_ > 0; --count_) {
      if (stack_[count_ - 1].bound > limit) continue;
      heap_->push_back(stack_[count_ - 1]);
      std::push_heap(heap_->begin(), heap_->end(), Further());
    }
  }

  HWY_INLINE bool pop(T limit, Items& items) {
    while (count_ > 0) {
      items = stack_[--count_].items;
      if (stack_[count_].bound <= limit) return true;
    }
    if (heap_ == nullptr || heap_->empty() || heap_->front().bound > limit) return false;
    items = heap_->front().items;
    std::pop_heap(heap_->begin(), heap_->end(), Further());
    heap_->pop_back();
    return true;
  }

 private:
  struct Further {
    bool operator()(const Waiting<T>& a, const Waiting<T>& b) const { return a.bound > b.bound; }
  };

  static std::vector<Waiting<T>>& cleared_heap() {
    thread_local std::vector<Waiting<T>> heap;  // Kept so that repeated queries don't allocate.
    heap.clear();
    return heap;
  }

  Waiting<T> stack_[walk_stack_size];
  int count_ = 0, restarts_;
  std::vector<Waiting<T>>* heap_ = nullptr;
};

// With `nearest` it looks for the nearest pairs. Without, for any pair within `upper`.
template <class T>
class NearWalk {
 public:
  using V = Lanes<T>;

  HWY_INLINE NearWalk(const Relation& relation, const std::array<const BoxTree<T>*, 2>& trees,
                      double upper, PairVisitor& visitor, std::vector<NearPair>* nearest,
                      Counters& counters)
      : descent_(relation, trees, counters),
        frontier_(nearest != nullptr ? most_restarts : 0),
        visitor_(visitor),
        nearest_(nearest) {
    test_.padding = descent_.padding();
    constexpr double beyond_span = 4;
    set_upper(static_cast<T>(std::min(upper * descent_.scale(), beyond_span)));
  }

  HWY_FLATTEN bool run() {
    Items items{};
    do {
      const Opened<T> opened = descent_.step(items, test_);
      if (opened.leaf == nullptr) {
        frontier_.push(opened, test_);
        continue;
      }
      for (int at = 0; at < tree_width; at += lane_count<T>) {
        const unsigned live = opened.lanes >> at & every_lane<T>;
        if (live != 0 && test_leaf(opened, at, live)) return true;
      }
      frontier_.end_dive(test_.limit);
    } while (frontier_.pop(test_.limit, items));
    if (nearest_ != nullptr) {
      std::erase_if(*nearest_, [this](const NearPair& pair) { return pair.bound > test_.limit; });
    }
    return false;
  }

 private:
  static constexpr int most_restarts = 128;

  // A computed lower bound exceeds the true distance by less than 1.25 paddings.
  HWY_INLINE void set_upper(T upper) {
    upper_ = upper;
    const T limit = upper + static_cast<T>(1.5) * test_.padding;
    test_.limit = limit * limit;
  }

  HWY_INLINE bool test_leaf(const Opened<T>& opened, int at, unsigned live) {
    const Triple<V> a = descent_.probe(), b = descent_.triangles(opened, at);
    V bound = max3(squared_gap_along(b[0] + b[1] + b[2] - a[0] - a[1] - a[2], a, b),
                   squared_gap_along(cross(a[1] - a[0], a[2] - a[0]), a, b),
                   squared_gap_along(cross(b[1] - b[0], b[2] - b[0]), a, b));
    live &= at_most(bound, all(test_.limit));
    if (live == 0) return false;

    const Nearest<V> nearest = nearest_points(a, b);
    bound = hn::Max(bound, squared_gap_along(nearest.step, a, b));
    const V padding = all(test_.padding);
    const V upper = mul_add(padding, constant<V>(0.5), hn::Sqrt(nearest.squared));
    unsigned proved = live & at_most(upper, all(upper_));
    if (nearest_ != nullptr && proved != 0) {
      set_upper(std::min(upper_, hn::GetLane(hn::MinOfLanes(Tag<T>(), upper))));
      proved = 0;
    }
    live &= at_most(bound, all(test_.limit));

    // The nearest points are wrong for triangles that cross, but the lower bound is then 0.
    Verdict meeting;
    const unsigned may_meet = live & at_most(bound, padding * padding);
    if (may_meet != 0 && proved == 0) meeting = test_triangles(a, b, padding, may_meet);
    proved |= meeting.sure;
    const auto visit = [&](unsigned lanes, bool sure) HWY_ATTR {
      for (; lanes != 0; lanes &= lanes - 1) {
        const Items pair = descent_.triangle_indices(opened, at + std::countr_zero(lanes));
        if (visitor_.visit(pair.of[0], pair.of[1], sure)) return true;
      }
      return false;
    };
    const unsigned doubtful = (nearest_ != nullptr ? meeting.maybe : live) & ~proved;
    if (visit(proved, true) || visit(doubtful, false)) return true;
    if (nearest_ != nullptr) keep(opened, at, live, bound);
    return false;
  }

  HWY_INLINE void keep(const Opened<T>& opened, int at, unsigned lanes, V bound) {
    T bounds[tree_width];
    store(bound, bounds);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Items pair = descent_.triangle_indices(opened, at + lane);
      nearest_->push_back({pair.of[0], pair.of[1], bounds[lane]});
    }
  }

  Descent<T> descent_;
  Near<T> test_;
  T upper_;
  Frontier<T> frontier_;
  PairVisitor& visitor_;
  std::vector<NearPair>* nearest_;
};

bool walk_near(const TreePair& trees, double upper, PairVisitor& visitor,
               std::vector<NearPair>* nearest, Counters& counters) {
  const Relation& relation = trees.relation;
  return trees.precise[0] != nullptr
             ? NearWalk<double>(relation, trees.precise, upper, visitor, nearest, counters).run()
             : NearWalk<float>(relation, trees.quick, upper, visitor, nearest, counters).run();
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(walk_near);

bool visit_near(const TreePair& trees, double margin, PairVisitor& visitor, Counters& counters) {
  return HWY_DYNAMIC_DISPATCH(walk_near)(trees, margin, visitor, nullptr, counters);
}

bool gather_nearest(const TreePair& trees, double upper, PairVisitor& touching,
                    std::vector<NearPair>& nearest, Counters& counters) {
  nearest.clear();
  return HWY_DYNAMIC_DISPATCH(walk_near)(trees, upper, touching, &nearest, counters);
}

}  // namespace abut::detail
#endif
