#include "expr/interval.hpp"

namespace abut::detail {
namespace enclosure {
namespace {

// Holds the derivative of `f` by its first operand, or by its second.
Interval rate_range(const Operation& f, bool second, Interval a, Interval b, Interval result) {
  using Code = Operation::Code;
  const auto exactly = [](double x) { return Interval{x, x}; };
  const auto of_a = [&](Code code, double number = 0) {
    return apply({.code = code, .number = number}, a, a, {});
  };
  const auto wins = [](Interval own, Interval other) {
    return Interval{own.lo > other.hi ? 1.0 : 0.0, own.hi < other.lo ? 0.0 : 1.0};
  };
  switch (f.code) {
    case Code::scale:
      return exactly(f.number);
    case Code::square:
      return {2 * a.lo, 2 * a.hi};
    case Code::power: {
      if (f.number < 1 && a.lo <= 0 && a.hi >= 0) return {};
      const Interval lower = of_a(Code::power, f.number - 1);
      return is_defined(lower) ? product(exactly(f.number), lower) : Interval{};
    }
    case Code::sqrt:
      return quotient(exactly(0.5), result);
    case Code::abs:
      return {a.lo > 0 ? 1.0 : -1.0, a.hi < 0 ? -1.0 : 1.0};
    case Code::sin:
      return of_a(Code::cos);
    case Code::cos:
      return product(exactly(-1), of_a(Code::sin));
    case Code::exp:
      return result;
    case Code::log:
      return quotient(exactly(1), a);
    case Code::subtract:
      return exactly(second ? -1 : 1);
    case Code::multiply:
      return second ? a : b;
    case Code::divide:
      return quotient(second ? Interval{-result.hi, -result.lo} : exactly(1), b);
    case Code::min:
    case Code::max:
      return (f.code == Code::min) == second ? wins(a, b) : wins(b, a);
    default:
      return exactly(1);
  }
}

}  // namespace
}  // namespace enclosure

// Reverse differentiation, in intervals.
Aabb Expression::gradient_over(const Aabb& box) const {
  using namespace enclosure;
  const std::vector<Operation>& tape = tape_->operations;
  Interval* const ranges = tape_results<Interval>(2 * tape.size());
  Interval* const effects = ranges + tape.size();
  for (std::size_t i = 0; i < tape.size(); ++i) {
    ranges[i] = apply(tape[i], ranges[tape[i].a], ranges[tape[i].b], box);
    if (!is_defined(ranges[i])) return all_space;
    effects[i] = {0, 0};
  }
  effects[tape.size() - 1] = {1, 1};
  std::array<Interval, 3> by{Interval{0, 0}, Interval{0, 0}, Interval{0, 0}};
  for (std::size_t i = tape.size(); i-- > 0;) {
    const Operation& f = tape[i];
    if (!is_defined(effects[i])) return all_space;
    if (f.code == Operation::Code::variable) by[static_cast<int>(f.number)] = effects[i];
    for (int operand = 0; operand < f.operands(); ++operand) {
      const Interval rate = rate_range(f, operand == 1, ranges[f.a], ranges[f.b], ranges[i]);
      if (!is_defined(rate)) return all_space;
      const Interval share = product(rate, effects[i]);
      Interval& sum = effects[operand == 0 ? f.a : f.b];
      sum = outward({sum.lo + share.lo, sum.hi + share.hi});
    }
  }
  return {{by[0].lo, by[1].lo, by[2].lo}, {by[0].hi, by[1].hi, by[2].hi}};
}

}  // namespace abut::detail
