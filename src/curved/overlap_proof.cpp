#include "curved/overlap_proof.hpp"

namespace abut::detail {
namespace {

// Newton's method for a common point, moving the four parameters as little as it can. By
// Kantorovich's theorem there is one nearby, once the miss is small beside how much the surfaces
// bend and how squarely they cross.
std::optional<Vec3> crossing_near(const CellGauge& gauge, Witness at) {
  constexpr int most_steps = 8;
  for (int steps = 0; steps < most_steps; ++steps) {
    const std::optional<Chart> a = gauge.a.chart(at.a), b = gauge.b.chart(at.b);
    if (!a || !b) break;
    const Mat3& turn = gauge.b_in_a.rotation;
    const Symmetric along_a = Symmetric::square_of({{a->tangents.du, a->tangents.dv, Vec3{}}});
    const Symmetric along_b =
        Symmetric::square_of({{turn * b->tangents.du, turn * b->tangents.dv, Vec3{}}});
    const Symmetric both = along_a + along_b;
    double give = 0;  // At least the square of the pseudo-inverse's norm.
    for (const Vec3 axis : Mat3().row) give += dot(axis, both.solve(axis));
    if (!(give > 0 && give * max_norm(both.on) < 1e13)) break;
    const Vec3 miss = gauge.step(at);
    const double doubt = 2 * gauge.error;
    if (length(miss) <= gauge.error && 8 * (a->bend + b->bend) * give * doubt <= 1 &&
        4 * std::sqrt(give) * doubt <= std::min(a->room, b->room))
      return at.a.point;
    const Vec3 pull = both.solve(miss);
    at.a.place = gauge.a.toward(at.a, at.a.point + along_a * pull);
    at.b.place = gauge.b.toward(at.b, at.b.point - transposed_times(turn, along_b * pull));
    at.a.point = gauge.a.point_at(at.a);
    at.b.point = gauge.b.point_at(at.b);
  }
  return std::nullopt;
}

std::optional<Vec3> shared_point(const CellGauge& gauge, CellPair pair) {
  const double room = 2 * gauge.error;
  const Vec3 middle = (pair.on_a + pair.on_b) / 2;
  if (gauge.a.holds(middle, room) && gauge.b.holds(gauge.to_b(middle), room)) return middle;
  const std::optional<Witness> deepest = gauge.settle(pair);
  if (!deepest) return std::nullopt;
  const Vec3 on_a = deepest->a.point, step = gauge.step(*deepest);
  if (gauge.upper(*deepest) < 0) return gauge.nearest_points(*deepest)[0];
  if (gauge.b.holds(gauge.to_b(on_a), room)) return on_a;
  if (gauge.a.holds(on_a + step, room)) return on_a + step;
  return std::nullopt;
}

}  // namespace

std::optional<Vec3> prove_overlap(CellGauge& gauge) {
  constexpr int most_steps = 4096;
  const auto is_finer = [](const CellPair& p, const CellPair& q) {
    return p.excess() < q.excess();
  };
  std::vector<CellPair> open;
  const auto visit = [&](CellPair pair) -> std::optional<Vec3> {
    gauge.estimate(pair);
    if (pair.lower <= 0) gauge.measure(pair, pair.excess() / 16, 0);
    if (pair.lower > 0) return std::nullopt;
    if (pair.excess() > gauge.error) {
      open.push_back(pair);
      std::ranges::push_heap(open, is_finer);
    }
    // First from a point that the cells share, and then from their deepest points.
    std::optional<Vec3> point = shared_point(gauge, pair);
    if (const std::optional<Witness> near = point ? std::nullopt : gauge.settle(pair))
      point = crossing_near(gauge, *near);
    if (point) return point;
    gauge.measure_depth(pair, pair.excess() / 16 + gauge.error, 0);
    return shared_point(gauge, pair);
  };
  const std::optional<CellPair> root = gauge.root();
  std::optional<Vec3> proof = root ? visit(*root) : std::nullopt;
  for (int steps = 0; !proof && !open.empty() && steps < most_steps; ++steps) {
    std::ranges::pop_heap(open, is_finer);
    const CellPair pair = open.back();
    open.pop_back();
    pair.divide(gauge.a, gauge.b, [&](const CellPair& child) {
      if (!proof) proof = visit(child);
    });
  }
  return proof;
}

Verdict find_emptiness(Cells& cells) {
  constexpr int most_steps = 50'000;
  std::vector<Cell*> open;
  if (cells.root() != nullptr) open.push_back(cells.root());
  for (int steps = 0; !open.empty(); ++steps) {
    // Exact cells come first, and then the coarsest.
    const auto promise = [](const Cell* cell) {
      return cell->excess > 0 ? cell->excess : infinity;
    };
    std::ranges::pop_heap(open, {}, promise);
    Cell& cell = *open.back();
    open.pop_back();
    const Vec3 middle = cell.middle();
    if (const std::optional<Site> site = cells.settle(cell, middle))
      return {false, true, site->point};
    if (cell.excess <= cells.error() || steps == most_steps) return {false, false, middle};
    for (Cell* const below : cells.below(cell)) {
      open.push_back(below);
      std::ranges::push_heap(open, {}, promise);
    }
  }
  return {true, true};
}

}  // namespace abut::detail
