#pragma once

#include "expr/tape.hpp"

/// Interval arithmetic in the default rounding mode: each end is moved out by a share of itself.
/// An end that is not finite means that the result may be undefined, and operands have none.
namespace abut::detail::enclosure {

/// pow, exp, log, sin and cos are trusted to 4 units in the last place. glibc's keep within 1.
inline constexpr double library_error = 8 * roundoff;

/// More than underflow can lose, but far from the subnormal numbers, which are slow.
inline constexpr double underflow = 1e-280;

inline bool is_defined(Interval a) { return a.hi - a.lo < infinity; }
inline double middle(Interval a) { return a.lo / 2 + a.hi / 2; }
inline Interval hull(double a, double b) { return {std::min(a, b), std::max(a, b)}; }
inline Interval hull(Interval a, double b) { return {std::min(a.lo, b), std::max(a.hi, b)}; }
inline Interval common(Interval a, Interval b) {
  return {std::max(a.lo, b.lo), std::min(a.hi, b.hi)};
}

/// Zero stays zero, which is right for a sum, as that never underflows.
inline Interval outward(Interval a, double error = 2 * roundoff) {
  return {a.lo - std::abs(a.lo) * error, a.hi + std::abs(a.hi) * error};
}

/// Widens a product or quotient of a and b. It keeps a known sign, so that a root stays defined.
inline Interval signed_outward(Interval result, Interval a, Interval b) {
  result = outward(result);
  const bool no_negative = (a.lo >= 0 && b.lo >= 0) || (a.hi <= 0 && b.hi <= 0);
  const bool no_positive = (a.lo >= 0 && b.hi <= 0) || (a.hi <= 0 && b.lo >= 0);
  return {no_negative ? std::max(result.lo - underflow, 0.0) : result.lo - underflow,
          no_positive ? std::min(result.hi + underflow, 0.0) : result.hi + underflow};
}

inline Interval product(Interval a, Interval b) {
  return signed_outward(hull(hull(hull(a.lo * b.lo, a.lo * b.hi), a.hi * b.lo), a.hi * b.hi), a, b);
}

inline Interval quotient(Interval a, Interval b) {
  if (b.lo <= 0 && b.hi >= 0) return {};
  return signed_outward(hull(hull(hull(a.lo / b.lo, a.lo / b.hi), a.hi / b.lo), a.hi / b.hi), a, b);
}

/// Of a function that is monotone on each side of zero, given its values at the ends of `a`.
inline Interval monotone(const Operation& f, Interval a, double at_lo, double at_hi) {
  if (std::isnan(at_lo) || std::isnan(at_hi)) return {};
  Interval result = hull(at_lo, at_hi);
  if (a.lo < 0 && a.hi > 0) result = hull(result, f.value(0));
  if (f.code == Operation::Code::abs) return result;
  // Only an odd power can underflow from below zero.
  const bool no_negative = result.lo >= 0 && (a.lo >= 0 || !std::signbit(at_lo));
  result = outward(result, f.code == Operation::Code::square ? 2 * roundoff : library_error);
  return {no_negative ? std::max(result.lo - underflow, 0.0) : result.lo - underflow,
          result.hi + underflow};
}

/// Of sin or cos.
inline Interval wave(const Operation& f, Interval a) {
  const double crest = f.code == Operation::Code::sin ? 0.25 : 0;
  const double from = a.lo / (2 * std::numbers::pi), to = a.hi / (2 * std::numbers::pi);
  const double doubt = 8 * roundoff * (1 + std::abs(from) + std::abs(to));
  const auto passes = [&](double turn) {
    return std::ceil(from - turn - doubt) <= to - turn + doubt;
  };
  const Interval ends = outward(hull(f.value(a.lo), f.value(a.hi)), library_error);
  return {passes(crest + 0.5) ? -1 : std::max(ends.lo - underflow, -1.0),
          passes(crest) ? 1 : std::min(ends.hi + underflow, 1.0)};
}

inline Interval apply(const Operation& f, Interval a, Interval b, const Aabb& box) {
  using Code = Operation::Code;
  switch (f.code) {
    case Code::constant:
      return {f.number, f.number};
    case Code::variable: {
      const int axis = static_cast<int>(f.number);
      return {component(box.lo, axis), component(box.hi, axis)};
    }
    case Code::shift:
      return outward({a.lo + f.number, a.hi + f.number});
    case Code::scale:
      if (f.number == -1) return {-a.hi, -a.lo};
      return signed_outward(hull(a.lo * f.number, a.hi * f.number), a, {f.number, f.number});
    case Code::sin:
    case Code::cos:
      return wave(f, a);
    case Code::add:
      return outward({a.lo + b.lo, a.hi + b.hi});
    case Code::subtract:
      return outward({a.lo - b.hi, a.hi - b.lo});
    case Code::multiply:
      return product(a, b);
    case Code::divide:
      return quotient(a, b);
    case Code::min:
      return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
    case Code::max:
      return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
    default:
      return monotone(f, a, f.value(a.lo), f.value(a.hi));
  }
}

}  // namespace abut::detail::enclosure
