// Cells hold their shape, so they meet no later than it does. The pair of cells that meets first is
// divided until points of the shapes themselves are as close as the cells are.

#include "impact/curved_sweep.hpp"

#include <queue>

#include "curved/kiss.hpp"
#include "curved/lone_cells.hpp"
#include "curved/nearness.hpp"
#include "curved/touches.hpp"
#include "query/leaf_cells.hpp"

namespace abut::detail {
namespace {

// One of the two leaves. A halfspace or a convex piece goes to `advance` as it is.
class Traveller {
 public:
  Traveller(const MovingLeaf& own, const MovingLeaf& other) : leaf(own) {
    if (leaf.core != nullptr || leaf.as<Halfspace>() != nullptr) {
      cells = std::make_unique<LoneCells>(Core{});
      return;
    }
    is_divided = true;
    const Mover &here = own.mover, &there = other.mover;
    const double range = length(there.origin - here.origin) +
                         length(there.velocity - here.velocity) + length(here.start.arm) +
                         length(there.arm_to(other.centre())) + other.radius();
    cells = cells_of(*leaf.geometry, {}, range);
  }

  MovingLeaf piece(const Cell& cell) const {
    return is_divided ? MovingLeaf{nullptr, &cell.core, leaf.mover} : leaf;
  }

  Aabb bounds() const {
    return leaf.geometry != nullptr ? leaf.geometry->own_bounds()
                                    : Aabb{-leaf.core->half, leaf.core->half};
  }

  // Its cells as they are at a time, when the other is in this ball.
  Cells& frozen(double time, Vec3 centre, double radius) {
    if (is_divided) return *cells;
    if (leaf.core == nullptr) {
      frozen_ = cells_of(*leaf.geometry, centre, radius);
    } else if (leaf.creep != nullptr) {
      for (int i = 0; i < 3; ++i) corners_[i] = (*leaf.core->corners)[i] + (*leaf.creep)[i] * time;
      Core core = Core::of(corners_);
      core.radius = leaf.core->radius;
      frozen_ = std::make_unique<LoneCells>(core);
    } else {
      frozen_ = std::make_unique<LoneCells>(*leaf.core);
    }

    return *frozen_;
  }

  const MovingLeaf& leaf;
  std::unique_ptr<Cells> cells;
  bool is_divided = false;

 private:
  std::unique_ptr<Cells> frozen_;
  Corners corners_;
};

class CurvedSweep {
 public:
  CurvedSweep(const MovingLeaf& a, const MovingLeaf& b, const AdvanceGoal& goal, Counters& counters)
      : a_(a, b), b_(b, a), goal_(goal), counters_(counters) {}

  std::optional<Impact> run() {
    constexpr int most_steps = 200'000;
    Cell *const first = a_.cells->root(), *const second = b_.cells->root();
    if (first == nullptr || second == nullptr) return std::nullopt;
    const double rounding = 64 * (a_.leaf.mover.error(first->core.reach) + a_.cells->error() +
                                  b_.leaf.mover.error(second->core.reach) + b_.cells->error());
    tolerance_ = std::max(
        goal_.tolerance.value_or(curved_tolerance(a_.bounds(), b_.bounds(), rounding)), rounding);
    visit({first, second}, goal_.span.from);
    for (int steps = 0; !open_.empty(); ++steps) {
      auto [impact, pair] = open_.top();
      open_.pop();
      const bool is_last = pair.is_spent(tolerance_) || steps >= most_steps;
      const bool was_fine = is_fine(pair);
      CellGauge gauge = gauge_at(impact.time);
      const std::optional<Witness> witness = witness_for(gauge, impact, pair);
      impact.converged = witness && gauge.upper(*witness) <= goal_.margin + tolerance_;
      if (impact.converged && (was_fine || impact.time == 0))
        return polished(gauge, *witness, impact);
      if (is_last) return impact;
      if (is_fine(pair) && !was_fine) {
        visit(pair, impact.time);
        continue;
      }
      pair.divide(*a_.cells, *b_.cells,
                  [&, time = impact.time](const CellPair& child) { visit(child, time); });
    }
    return std::nullopt;
  }

 private:
  struct Meeting {
    bool operator<(const Meeting& other) const {
      return impact.time != other.impact.time ? impact.time > other.impact.time
                                              : pair.excess() > other.pair.excess();
    }

    Impact impact;
    CellPair pair;
  };

  bool is_fine(const CellPair& pair) const { return pair.slack() <= tolerance_ / 2; }

  void visit(const CellPair& pair, double from) {
    ++counters_.volume_tests;
    const MovingLeaf a = a_.piece(*pair.a), b = b_.piece(*pair.b);
    const double margin = goal_.margin + a_.cells->error() + b_.cells->error();
    const std::optional<TimeSpan> span = time_in_reach(a, b, {from, goal_.span.until}, margin);
    if (!span || span->from > goal_.limit) return;
    const double tolerance = std::max(pair.slack(), tolerance_) / 4;
    if (const auto impact = advance(a, b, {*span, goal_.limit, margin, tolerance, !is_fine(pair)}))
      open_.push({*impact, pair});
  }

  CellGauge gauge_at(double time) {
    const Mover &here = a_.leaf.mover, &there = b_.leaf.mover;
    const Mover::Stance a = here.at(time), b = there.at(time);
    const Vec3 step =
        (there.origin - here.origin) + (there.velocity - here.velocity) * time + (b.arm - a.arm);
    const Placing b_in_a(transposed(a.axes) * b.axes, transposed_times(a.axes, step));
    const Core& near = b_.cells->root()->core;
    return {a_.frozen(time, b_in_a.apply(near.centre), length(near.half) + near.radius),
            b_.frozen(time, {}, 0), b_in_a};
  }

  // Points of the shapes themselves, near where the cells meet.
  std::optional<Witness> witness_for(CellGauge& gauge, Impact& impact, CellPair& pair) const {
    const Vec3 normal = transposed_times(a_.leaf.mover.at(impact.time).axes, impact.normal);
    CellPair now{a_.is_divided ? pair.a : gauge.a.root(), b_.is_divided ? pair.b : gauge.b.root(),
                 -infinity, normal};
    gauge.measure(now, std::max(pair.slack() / 64, tolerance_ / 8), infinity);
    now.normal = normal;
    std::optional<Witness> witness = gauge.settle(now);
    pair.astray = now.astray;
    impact.feature_a.element = pair.a->element;
    impact.feature_b.element = pair.b->element;
    return witness;
  }

  // With the shapes' own normal in place of the cells'.
  Impact polished(CellGauge& gauge, Witness witness, Impact impact) const {
    const bool may_overlap = impact.time == 0 && gauge.upper(witness) <= tolerance_;
    const std::vector<CellTouch> overlaps =
        may_overlap ? find_touches(gauge, tolerance_) : std::vector<CellTouch>{};
    if (!overlaps.empty()) {
      witness.normal = overlaps[0].deepest.normal;
    } else if (const std::optional<Witness> exact = kiss(gauge, witness);
               exact && gauge.upper(*exact) <= goal_.margin + tolerance_ &&
               dot(exact->normal, witness.normal) > 0) {
      witness = *exact;
    }
    const Mover& mover = a_.leaf.mover;
    const auto [axes, arm] = mover.at(impact.time);
    const auto [on_a, on_b] = gauge.nearest_points(witness);
    impact.point = mover.origin + mover.velocity * impact.time + arm + axes * ((on_a + on_b) / 2);
    impact.normal = axes * witness.normal + Vec3{};
    return impact;
  }

  Traveller a_, b_;
  const AdvanceGoal& goal_;
  Counters& counters_;
  double tolerance_ = 0;
  std::priority_queue<Meeting> open_;
};

}  // namespace

std::optional<Impact> sweep_curved(const MovingLeaf& a, const MovingLeaf& b,
                                   const AdvanceGoal& goal, Counters& counters) {
  return CurvedSweep(a, b, goal, counters).run();
}

}  // namespace abut::detail
