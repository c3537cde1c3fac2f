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
    is_divided_ = true;
    const Mover &here = own.mover, &there = other.mover;
    const double range = length(there.origin - here.origin) +
                         length(there.velocity - here.velocity) + length(here.start.arm) +
                         length(there.arm_to(other.centre())) + other.radius();
    cells = cells_of(*leaf.geometry, {}, range);
  }

  MovingLeaf piece(const Cell& cell) const {
    return is_divided_ ? MovingLeaf{nullptr, &cell.core, leaf.mover} : leaf;
  }

  Aabb bounds() const {
    return leaf.geometry != nullptr ? leaf.geometry->own_bounds()
                                    : Aabb{-leaf.core->half, leaf.core->half};
  }

  // Its cells as they are at a time, when the other is in this ball. `cell` becomes one of them.
  Cells& frozen(double time, Vec3 centre, double radius, Cell*& cell) {
    if (is_divided_) return *cells;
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
    cell = frozen_->root();
    return *frozen_;
  }

  const MovingLeaf& leaf;
  std::unique_ptr<Cells> cells;

 private:
  bool is_divided_ = false;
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
      const auto [impact, pair] = open_.top();
      open_.pop();
      const bool is_last = pair.is_spent(tolerance_) || steps >= most_steps;
      if (is_fine(pair) || is_last) {
        const Impact made = finished(pair, impact);
        if (made.converged || is_last) return made;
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

  bool is_fine(const CellPair& pair) const { return pair.excess() <= tolerance_ / 2; }

  void visit(const CellPair& pair, double from) {
    ++counters_.volume_tests;
    const MovingLeaf a = a_.piece(*pair.a), b = b_.piece(*pair.b);
    const double margin = goal_.margin + a_.cells->error() + b_.cells->error();
    const std::optional<TimeSpan> span = time_in_reach(a, b, {from, goal_.span.until}, margin);
    if (!span || span->from > goal_.limit) return;
    const double tolerance = std::max(pair.excess(), tolerance_) / 4;
    if (const auto impact = advance(a, b, {*span, goal_.limit, margin, tolerance, !is_fine(pair)}))
      open_.push({*impact, pair});
  }

  // Looks for points of the shapes themselves, and for their true normal.
  Impact finished(CellPair pair, Impact impact) {
    const Mover &here = a_.leaf.mover, &there = b_.leaf.mover;
    const double time = impact.time;
    const Mover::Stance a = here.at(time), b = there.at(time);
    const Vec3 step =
        (there.origin - here.origin) + (there.velocity - here.velocity) * time + (b.arm - a.arm);
    const Placing b_in_a(transposed(a.axes) * b.axes, transposed_times(a.axes, step));
    const Core& whole = b_.cells->root()->core;
    Cells& first =
        a_.frozen(time, b_in_a.apply(whole.centre), length(whole.half) + whole.radius, pair.a);
    CellGauge gauge(first, b_.frozen(time, {}, 0, pair.b), b_in_a);
    pair = {pair.a, pair.b};
    gauge.measure(pair, tolerance_ / 8, infinity);
    pair.normal = transposed_times(a.axes, impact.normal);
    std::optional<Witness> witness = gauge.settle(pair);
    impact.feature_a.element = pair.a->element;
    impact.feature_b.element = pair.b->element;
    impact.converged = witness && gauge.upper(*witness) <= goal_.margin + tolerance_;
    if (!impact.converged) return impact;
    const std::vector<CellTouch> overlaps =
        time == 0 && pair.lower <= 0 ? find_touches(gauge, 0) : std::vector<CellTouch>{};
    if (!overlaps.empty()) {
      witness->normal = overlaps[0].deepest.normal;
    } else if (const std::optional<Witness> exact = kiss(gauge, *witness);
               exact && gauge.upper(*exact) <= goal_.margin + tolerance_ &&
               dot(exact->normal, witness->normal) > 0) {
      witness = exact;
    }
    const auto [on_a, on_b] = gauge.nearest_points(*witness);
    impact.point = here.origin + here.velocity * time + a.arm + a.axes * ((on_a + on_b) / 2);
    impact.normal = a.axes * witness->normal + Vec3{};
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
