#include "curved/formula_writer.hpp"

namespace abut::detail {
namespace {

// How far the directions of two walls may differ, if both were meant to be the same.
constexpr double turn_blur = 0x1p-44;

// A number that is nearly equal for walls that coincide, and seldom for others.
double print_of(const Wall& wall) {
  constexpr Vec3 skew{0.36, 0.48, 0.8};
  if (wall.kind == Wall::Kind::plane) return std::abs(dot(wall.normal, skew));
  return 2 + length(wall.metric * skew);
}

}  // namespace

bool FormulaWriter::coincide(const Wall& a, const Wall& b) const {
  if (a.kind != b.kind || max_norm(a.normal - b.normal) > turn_blur * a.steepness()) return false;
  if (a.kind == Wall::Kind::plane) return std::abs(a.offset - b.offset) <= blur_;
  if (max_norm(a.to_own(b.centre)) > blur_) return false;
  if (a.minor_radius > 0 && b.minor_radius > 0) {
    return max_norm(cross(a.metric.row[2], b.metric.row[2])) <= turn_blur &&
           std::abs(a.major_radius - b.major_radius) + std::abs(a.minor_radius - b.minor_radius) <=
               blur_;
  }
  if (a.function) {
    const auto same_row = [](Vec3 p, Vec3 q) { return max_norm(p - q) <= turn_blur; };
    return a.function == b.function && std::ranges::equal(a.metric.row, b.metric.row, same_row);
  }
  const Symmetric apart = Symmetric::square_of(a.metric) - Symmetric::square_of(b.metric);
  return std::max(max_norm(apart.on), max_norm(apart.off)) <= turn_blur &&
         std::abs(a.radius_at(b.centre) - b.offset) <= blur_;
}

Side FormulaWriter::side_for(const Wall& wall) {
  const double print = print_of(wall);
  const Wall opposite = Wall::plane(-wall.normal, -wall.offset);
  const auto end = by_print_.upper_bound(print + 4 * turn_blur);
  for (auto near = by_print_.lower_bound(print - 4 * turn_blur); near != end; ++near) {
    const Wall& known = walls_[near->second];
    if (coincide(known, wall)) return {near->second, false};
    if (wall.kind == Wall::Kind::plane && coincide(known, opposite)) return {near->second, true};
  }
  const auto number = static_cast<std::uint32_t>(walls_.size());
  walls_.push_back(wall);
  by_print_.emplace(print, number);
  return {number, false};
}

void FormulaWriter::add(const Formula& formula, const Placing& placing, bool negated) {
  std::vector<Side> sides;
  sides.reserve(formula.walls.size());
  for (const Wall& wall : formula.walls) sides.push_back(side_for(wall.moved(placing)));
  for (Term term : formula.terms) {
    if (term.kind == Term::Kind::side)
      term.side = {sides[term.side.wall].wall, sides[term.side.wall].outer != term.side.outer};
    terms_.push_back(negated ? term.negated() : term);
  }
}

void FormulaWriter::add(const Aabb& box) {
  for (const Vec3 axis : Mat3().row) {
    add(Wall::plane(axis, dot(axis, box.hi)));
    add(Wall::plane(Vec3{} - axis, -dot(axis, box.lo)));
  }
}

void FormulaWriter::add(const Expression& function, const Aabb& bounds) {
  const Slope slope = function.slope_over(bounds);
  if (slope.range.lo > 0 || slope.range.hi <= 0)
    return add(slope.range.lo > 0 ? Term::Kind::any : Term::Kind::all, [] {});
  if (const auto junction = function.junction()) {
    return add(junction->all ? Term::Kind::all : Term::Kind::any, [&] {
      for (const Expression& part : junction->parts) add(part, bounds);
    });
  }
  const double steepness = steepness_of(slope.gradient);
  if (steepness > 0 && steepness < infinity &&
      slope.rest.hi - slope.rest.lo <= blur_ / 4 * steepness) {
    const Vec3 normal = slope.gradient / steepness;
    return add(Wall::plane(
        normal, dot(normal, slope.centre) - (slope.rest.lo + slope.rest.hi) / 2 / steepness));
  }
  add(Wall{.kind = Wall::Kind::expression, .function = function});
}

Formula FormulaWriter::finish() const {
  Formula formula{walls_, {}};
  const Truth truth = simplify(terms_, [](Side) { return Truth::maybe; }, formula.terms);
  if (truth != Truth::maybe)
    formula.terms = {{truth == Truth::yes ? Term::Kind::all : Term::Kind::any}};
  return formula;
}

}  // namespace abut::detail
