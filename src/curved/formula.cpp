#include "curved/formula.hpp"

namespace abut::detail {
namespace {

Truth truth_in_ball(std::span<const Term> terms, std::span<const Wall> walls, Vec3 point,
                    double radius) {
  if (terms[0].kind == Term::Kind::side) {
    const Interval range = walls[terms[0].side.wall].around(point, radius);
    if (!(range.lo > 0 || range.hi < 0)) return Truth::maybe;
    return (range.lo > 0) == terms[0].side.outer ? Truth::yes : Truth::no;
  }
  const bool all = terms[0].kind == Term::Kind::all;
  Truth truth = all ? Truth::yes : Truth::no;
  const Truth deciding = all ? Truth::no : Truth::yes;
  for (std::uint32_t i = 1; i < terms[0].size && truth != deciding; i += terms[i].size) {
    const Truth operand = truth_in_ball(terms.subspan(i, terms[i].size), walls, point, radius);
    truth = all ? std::min(truth, operand) : std::max(truth, operand);
  }
  return truth;
}

}  // namespace

Truth Formula::holds(Vec3 point, double radius) const {
  return truth_in_ball(terms, walls, point, radius);
}

Formula Formula::complement() const {
  Formula rest = *this;
  for (Term& term : rest.terms) term = term.negated();
  return rest;
}

std::size_t Formula::bytes() const {
  std::size_t sum = walls.capacity() * sizeof(Wall) + terms.capacity() * sizeof(Term);
  for (const Wall& wall : walls) sum += wall.function ? wall.function->bytes() : 0;
  return sum;
}

}  // namespace abut::detail
