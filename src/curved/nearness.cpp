#include "curved/nearness.hpp"

#include "curved/kiss.hpp"

namespace abut::detail {
namespace {

class NearSearch {
 public:
  NearSearch(CellGauge& gauge, const NearGoal& goal)
      : gauge_(gauge), goal_(goal), tolerance_(std::max(goal.tolerance, finest_tolerance(gauge))) {}

  Nearness run(CellPair root) {
    constexpr int most_unresolved = 256;
    gauge_.estimate(root);
    push(root);
    for (int steps = 0; !order_.empty() && steps < goal_.most_steps; ++steps) {
      if (is_moot(pairs_[order_.front().slot]) || found_.upper <= goal_.enough + tolerance_ ||
          unresolved_ > most_unresolved)
        break;
      advance(pop());
    }
    for (const Ticket& ticket : order_) set_aside(pairs_[ticket.slot]);
    if (goal_.polish && unresolved_ > most_unresolved) look_elsewhere();
    if (goal_.polish && found_.witness && found_.lower > 0) polish_sheets();
    found_.upper = std::max(found_.upper, 0.0);
    found_.lower = std::clamp(found_.lower, 0.0, found_.upper);
    return found_;
  }

 private:
  // Among pairs that may all be near enough, the finest comes first, so the search dives.
  struct Ticket {
    bool operator<(const Ticket& other) const {
      return key != other.key ? key > other.key : excess > other.excess;
    }

    double key, excess;
    std::uint32_t slot;
  };

  bool is_moot(const CellPair& pair) const {
    return pair.lower > goal_.beyond || pair.lower >= found_.upper - tolerance_;
  }

  void set_aside(const CellPair& pair) {
    if (pair.lower >= found_.lower) return;
    found_.lower = pair.lower;
    found_.suspect = pair.is_measured ? pair.on_a : pair.a->core.centre;
  }

  Ticket ticket_for(const CellPair& pair) const {
    return {std::max(pair.lower, goal_.enough), pair.excess(), 0};
  }

  void push(const CellPair& pair) {
    if (pair.lower > std::min(goal_.beyond, found_.upper)) return set_aside(pair);
    Ticket ticket = ticket_for(pair);
    if (free_.empty()) {
      ticket.slot = static_cast<std::uint32_t>(pairs_.size());
      pairs_.push_back(pair);
    } else {
      ticket.slot = free_.back();
      free_.pop_back();
      pairs_[ticket.slot] = pair;
    }
    order_.push_back(ticket);
    std::push_heap(order_.begin(), order_.end());
  }

  CellPair pop() {
    std::pop_heap(order_.begin(), order_.end());
    free_.push_back(order_.back().slot);
    order_.pop_back();
    return pairs_[free_.back()];
  }

  void measure(CellPair& pair) {
    gauge_.measure(pair, std::max(pair.slack() / 64, tolerance_ / 8),
                   std::min(goal_.beyond, found_.upper));
  }

  void offer(const std::optional<Witness>& witness, double allowance = 0) {
    if (!witness || !(gauge_.upper(*witness) < found_.upper + allowance)) return;
    found_.upper = gauge_.upper(*witness);
    found_.witness = witness;
  }

  void advance(CellPair pair) {
    const double excess = pair.excess();
    // Where the nearest points make a curve, the cheap bound is as good as a measure would be.
    const bool is_sharp =
        excess > tolerance_ && 16 * excess < found_.upper && pair.lower + 2 * excess > found_.upper;
    if (!pair.is_measured && !is_sharp) {
      measure(pair);
      if (is_moot(pair) || (!order_.empty() && ticket_for(pair) < order_.front()))
        return push(pair);
    }
    if (pair.is_measured) offer(gauge_.settle(pair));
    if (is_moot(pair) || found_.upper <= goal_.enough + tolerance_) return push(pair);
    if (pair.is_spent(tolerance_)) {
      // No point of a shape is found here, and yet none is ruled out.
      ++unresolved_;
      return set_aside(pair);
    }
    pair.divide(gauge_.a, gauge_.b, [this](CellPair child) {
      gauge_.estimate(child);
      push(child);
    });
  }

  // The search has stuck where nothing can be proved, so the coarse pairs may give an upper bound.
  void look_elsewhere() {
    constexpr std::size_t most_pairs = 256;
    std::vector<Ticket> coarsest = order_;
    std::ranges::sort(coarsest, {}, [](const Ticket& t) { return std::pair(-t.excess, t.slot); });
    coarsest.resize(std::min(coarsest.size(), most_pairs));
    for (const Ticket& ticket : coarsest) {
      CellPair& pair = pairs_[ticket.slot];
      if (!pair.is_measured) measure(pair);
      offer(gauge_.settle(pair));
    }
  }

  // The nearest points may lie just across a seam from those that were found.
  void polish_sheets() {
    constexpr std::size_t most_sheets = 6;
    const auto polish = [this](const std::optional<Witness>& rough) {
      if (rough) offer(kiss(gauge_, *rough), 8 * gauge_.error);
    };
    const Witness first = found_.witness.value_or(Witness{});
    std::vector<std::array<std::uint32_t, 2>> done{{first.a.cell->sheet, first.b.cell->sheet}};
    polish(first);
    for (const Ticket& ticket : order_) {
      CellPair& pair = pairs_[ticket.slot];
      const std::array sheets{pair.a->sheet, pair.b->sheet};
      if (done.size() == most_sheets) return;
      if (pair.lower >= found_.upper - finest_tolerance(gauge_) || pair.a->is_mixed ||
          pair.b->is_mixed || std::ranges::find(done, sheets) != done.end())
        continue;
      if (!pair.is_measured) measure(pair);
      if (pair.lower >= found_.upper) continue;
      done.push_back(sheets);
      polish(gauge_.settle(pair));
    }
  }

  CellGauge& gauge_;
  const NearGoal& goal_;
  double tolerance_;
  Nearness found_;
  std::vector<CellPair> pairs_;
  std::vector<std::uint32_t> free_;
  std::vector<Ticket> order_;  // A heap.
  int unresolved_ = 0;
};

}  // namespace

Nearness search_nearest(CellGauge& gauge, const NearGoal& goal) {
  const std::optional<CellPair> root = gauge.root();
  return root ? NearSearch(gauge, goal).run(*root) : Nearness{};
}

}  // namespace abut::detail
