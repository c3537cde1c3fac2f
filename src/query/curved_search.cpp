#include "query/curved_search.hpp"

#include "curved/lone_cells.hpp"
#include "curved/overlap_proof.hpp"
#include "curved/touches.hpp"
#include "query/leaf_cells.hpp"
#include "shape/mesh.hpp"

namespace abut::detail {
namespace {

// A shape with no end comes second, and is cut down to what matters to the first.
std::array<std::unique_ptr<Cells>, 2> cells_of_pair(const Leaflet& a, const Leaflet& b) {
  const bool b_is_first =
      a.kind() == Geometry::Kind::halfspace ||
      (!is_bounded(a.geometry.own_bounds()) && is_bounded(b.geometry.own_bounds()));
  const Leaflet &first = b_is_first ? b : a, &second = b_is_first ? a : b;
  std::array<std::unique_ptr<Cells>, 2> cells{cells_of(first.geometry, {}, infinity)};
  const Core core = cells[0]->root() != nullptr ? cells[0]->root()->core : Core{};
  cells[1] = cells_of(second.geometry, Placing(second.pose, first.pose).apply(core.centre),
                      length(core.half) + core.radius);
  if (b_is_first) std::swap(cells[0], cells[1]);
  return cells;
}

std::array<Vec3, 2> points_of(const CellGauge& gauge, const Nearness& found) {
  return found.witness ? gauge.nearest_points(*found.witness)
                       : std::array{found.suspect, found.suspect};
}

}  // namespace

CurvedPair::CurvedPair(const Leaflet& a, const Leaflet& b, Tolerance asked, Counters& counters)
    : a_(a),
      b_(b),
      counters_(counters),
      b_in_a_(a.pose, b.pose),
      cells_(cells_of_pair(a, b)),
      gauge_(*cells_[0], *cells_[1], b_in_a_),
      tolerance_(asked.value_or(curved_tolerance(a.geometry.own_bounds(), b.geometry.own_bounds(),
                                                 finest_tolerance(gauge_)))) {}

Verdict CurvedPair::within(double margin, bool prove) {
  NearGoal goal{.tolerance = tolerance_, .enough = margin, .beyond = margin};
  Nearness found = search_nearest(gauge_, goal);
  if (prove && found.lower <= margin && found.upper > margin && margin > 0) {
    goal.tolerance = tolerance_ / 1024;
    goal.most_steps /= 16;
    if (const Nearness finer = search_nearest(gauge_, goal);
        finer.lower > margin || finer.upper < found.upper)
      found = finer;
  }
  if (found.lower > margin) return burial();
  const auto [on_a, on_b] = points_of(gauge_, found);
  const bool is_near = found.upper <= margin + std::max(tolerance_, finest_tolerance(gauge_));
  Verdict verdict{true, found.upper <= margin,
                  a_.pose.apply(is_near ? (on_a + on_b) / 2 : found.suspect)};
  if (const auto point = prove && !verdict.proved ? prove_overlap(gauge_) : std::nullopt)
    verdict = {true, true, a_.pose.apply(*point)};
  return verdict;
}

std::optional<Distance> CurvedPair::distance(double limit) {
  // The rest of the tolerance is for choosing among leaves that are equally near.
  const Nearness found =
      search_nearest(gauge_, {.tolerance = 0.75 * tolerance_, .beyond = limit, .polish = true});
  if (const Verdict buried = found.lower > 0 ? burial() : Verdict{})
    return Distance{0, 0, buried.proved ? 0 : found.upper, false, buried.witness, buried.witness};
  if (found.lower > limit || found.lower == infinity) return std::nullopt;
  auto [on_a, on_b] = points_of(gauge_, found);
  if (found.lower == 0)
    on_a = on_b = found.upper <= 64 * tolerance_ ? (on_a + on_b) / 2 : found.suspect;
  const double reached = found.witness ? found.upper - gauge_.error : 0;
  Distance gap{found.lower > 0 ? std::max(reached, found.lower) : 0,
               found.lower,
               found.upper,
               false,
               a_.pose.apply(on_a),
               a_.pose.apply(on_b)};
  if (found.witness) {
    gap.feature_a.element = found.witness->a.cell->element;
    gap.feature_b.element = found.witness->b.cell->element;
  }
  return gap;
}

void CurvedPair::walk(const PieceSearch& search, PieceVisitor& visitor) {
  const double tolerance = std::max(tolerance_, finest_tolerance(gauge_));
  bool is_first = true;
  for (const CellTouch& touch : find_touches(gauge_, search.limit)) {
    const ManifoldPoint& point = touch.manifold.points[0];
    const double upper = search.proves_depth && std::exchange(is_first, false)
                             ? proved_gap(gauge_, touch.deepest, tolerance / 4)
                             : gauge_.upper(touch.deepest);
    const double depth = std::min(point.separation, upper);
    const Separation gap{depth,        depth - tolerance / 4, upper,
                         point.normal, point.point_a,         point.point_b};
    const Difference cells(touch.a->core, touch.b->core, b_in_a_);
    PiecePair pair(cells, gap, touch.manifold, tolerance_, a_.pose);
    pair.elements = {touch.a->element, touch.b->element};
    if (visitor.visit(pair) == -infinity) return;
  }
}

// What is connected and meets no surface is all inside or all outside. So is a cell that meets
// none.
Verdict CurvedPair::burial() {
  constexpr int most_steps = 100'000;
  const Interior* const interior =
      a_.kind() == Mesh::own_kind ? a_.geometry.as<Mesh>().interior() : nullptr;
  if (interior == nullptr || gauge_.b.root() == nullptr) return {false, true};
  const auto is_inside = [&](Vec3 point) {
    return interior->contains({a_.pose, {}, b_.pose, {}}, point, counters_);
  };
  std::vector<Cell*> open{gauge_.b.root()};
  for (int steps = 0; !open.empty(); ++steps) {
    Cell& cell = *open.back();
    open.pop_back();
    const Vec3 corner = cell.core.support(0, {});
    const std::optional<Site> site = gauge_.b.settle(cell, corner);
    if (site && is_inside(site->point)) return {true, true, b_.pose.apply(site->point)};
    if (site && gauge_.b.is_connected(cell)) continue;
    LoneCells whole(cell.core);
    CellGauge against(gauge_.a, whole, b_in_a_);
    if (search_nearest(against, {.beyond = 0}).lower > 0 && !is_inside(corner)) continue;
    if (cell.excess <= tolerance_ / 256 || steps == most_steps)
      return {true, false, b_.pose.apply(corner)};
    std::ranges::copy(gauge_.b.below(cell), std::back_inserter(open));
  }
  return {false, true};
}

}  // namespace abut::detail
