#pragma once

#include <map>
#include <tuple>

#include "expr/expression.hpp"

namespace abut::detail {

/// One operation on the results of earlier ones.
struct Operation {
  /// `number` is a constant's value, a variable's axis, the term of `shift`, the factor of `scale`
  /// and the exponent of `power`. Those from `add` on have two operands.
  enum class Code : std::uint8_t {
    constant,
    variable,
    shift,
    scale,
    square,
    power,
    sqrt,
    abs,
    sin,
    cos,
    exp,
    log,
    add,
    subtract,
    multiply,
    divide,
    min,
    max
  };

  int operands() const { return code >= Code::add ? 2 : (code >= Code::shift ? 1 : 0); }

  /// In plain floating point.
  double value(double s, double t = 0) const {
    switch (code) {
      case Code::constant:
      case Code::variable:
        return number;
      case Code::shift:
        return s + number;
      case Code::scale:
        return s * number;
      case Code::square:
        return s * s;
      case Code::power:
        return std::pow(s, number);
      case Code::sqrt:
        return std::sqrt(s);
      case Code::abs:
        return std::abs(s);
      case Code::sin:
        return std::sin(s);
      case Code::cos:
        return std::cos(s);
      case Code::exp:
        return std::exp(s);
      case Code::log:
        return std::log(s);
      case Code::add:
        return s + t;
      case Code::subtract:
        return s - t;
      case Code::multiply:
        return s * t;
      case Code::divide:
        return s / t;
      case Code::min:
        return std::min(s, t);
      case Code::max:
        return std::max(s, t);
    }
    return 0;
  }

  /// The derivative by the first operand, given the value there. It may not be finite.
  double rate(double s, double t, double result) const {
    switch (code) {
      case Code::scale:
        return number;
      case Code::square:
        return 2 * s;
      case Code::power:
        return s != 0 ? number * (result / s) : (number > 1 ? 0 : infinity);
      case Code::sqrt:
        return 0.5 / result;
      case Code::abs:
        return s < 0 ? -1 : 1;
      case Code::sin:
        return std::cos(s);
      case Code::cos:
        return -std::sin(s);
      case Code::exp:
        return result;
      case Code::log:
        return 1 / s;
      case Code::multiply:
        return t;
      case Code::divide:
        return 1 / t;
      case Code::min:
      case Code::max:
        return result == s ? 1 : 0;
      default:
        return 1;
    }
  }

  Code code = Code::constant;
  std::uint32_t a = 0, b = 0;
  double number = 0;
  std::uint8_t axes = 0;  ///< A bit for each variable that it depends on.

  friend bool operator==(const Operation&, const Operation&) = default;
};

/// The last operation gives the result, and needs all the others. So if any is undefined, or
/// overflows, the function counts as undefined.
struct Expression::Tape {
  std::vector<Operation> operations;
};

/// Writes each distinct operation once, and works out those on constants.
class TapeWriter {
 public:
  using Code = Operation::Code;
  using Index = std::uint32_t;

  TapeWriter() = default;
  explicit TapeWriter(const std::vector<Operation>& start) : operations_(start) {}

  Index constant(double value) { return write({.number = value}); }
  Index variable(int axis) { return write({.code = Code::variable, .number = 1.0 * axis}); }
  Index scaled(Index a, double factor);
  Index raised(Index base, Index exponent);
  Index unary(Code code, Index a, double number = 0) { return folded({code, a, 0, number}); }
  Index binary(Code code, Index a, Index b);

  /// What `result` needs, in an order that depends on nothing else.
  std::vector<Operation> tape_of(Index result) const;

 private:
  Index folded(const Operation& operation);
  Index write(Operation operation);
  bool is_constant(Index i) const { return operations_[i].code == Code::constant; }

  std::vector<Operation> operations_;
  std::map<std::tuple<Code, Index, Index, double>, Index> known_;
};

/// Room for the results of a tape, which each thread keeps from call to call.
template <class Result>
Result* tape_results(std::size_t count) {
  thread_local std::vector<Result> results;
  if (results.size() < count) results.resize(count);
  return results.data();
}

}  // namespace abut::detail
