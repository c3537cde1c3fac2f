#include "clash/solid_depth.hpp"

#include "curved/lone_cells.hpp"
#include "curved/nearness.hpp"
#include "curved/solid_cells.hpp"
#include "shape/curved.hpp"

namespace abut::detail {
namespace {

const Formula* own_formula(const Geometry& leaf) {
  const Curved* const curved = curved_of(leaf);
  return curved != nullptr ? curved->formula() : nullptr;
}

double height_above(const Formula& formula, std::span<const Term> terms, Vec3 point) {
  if (terms[0].kind == Term::Kind::side) {
    const Jet jet = formula.at(terms[0].side, point);
    return std::isfinite(jet.value) ? jet.value / (steepness_of(jet.gradient) + least_size) : 0;
  }
  const double sign = terms[0].kind == Term::Kind::all ? 1 : -1;
  double most = -infinity;
  for_operands(terms, [&](std::span<const Term> operand) {
    most = std::max(most, sign * height_above(formula, operand, point));
  });
  return sign * most;
}

}  // namespace

double guess_solid_depth(const Geometry& leaf, Vec3 point) {
  const Formula* const formula = own_formula(leaf);
  if (formula == nullptr || !holds(leaf.own_bounds(), point)) return 0;
  return std::max(0.0, -height_above(*formula, formula->terms, point));
}

// The distance to what is not the solid, within a cube that grows until it holds some of that.
double solid_depth(const Geometry& leaf, Vec3 point, double precision) {
  constexpr int most_tries = 12, most_steps = 20'000;
  const Aabb& bounds = leaf.own_bounds();
  const double guess = guess_solid_depth(leaf, point);
  if (!(guess > 0 && guess < infinity)) return 0;
  const Formula outside = own_formula(leaf)->complement();
  double reach = std::min(2 * guess + 16 * precision, max_norm(bounds.hi - bounds.lo)), depth = 0;
  for (int i = 0; i < most_tries; ++i, reach *= 8) {
    SolidCells cells(outside, widened({point, point}, reach));
    LoneCells probe{Core{}};
    CellGauge gauge(cells, probe, {Mat3{}, point});
    depth = search_nearest(gauge, {.tolerance = precision, .most_steps = most_steps}).lower;
    depth = std::min(depth, reach);
    if (depth < reach) break;
  }
  return depth;
}

}  // namespace abut::detail
