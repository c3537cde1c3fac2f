#include "expr/tape.hpp"

#include <unordered_map>

namespace abut::detail {

TapeWriter::Index TapeWriter::write(Operation operation) {
  const auto& [code, a, b, number, axes] = operation;
  const auto [entry, is_new] =
      known_.try_emplace({code, a, b, number}, static_cast<Index>(operations_.size()));
  if (!is_new) return entry->second;
  if (code == Code::variable) operation.axes = 1 << static_cast<int>(number);
  if (operation.operands() > 0) operation.axes = operations_[a].axes;
  if (operation.operands() > 1) operation.axes |= operations_[b].axes;
  operations_.push_back(operation);
  return entry->second;
}

TapeWriter::Index TapeWriter::folded(const Operation& operation) {
  if (is_constant(operation.a) && (operation.operands() == 1 || is_constant(operation.b))) {
    const double value =
        operation.value(operations_[operation.a].number, operations_[operation.b].number);
    if (std::isfinite(value)) return constant(value);
  }
  return write(operation);
}

TapeWriter::Index TapeWriter::scaled(Index a, double factor) {
  if (const Operation& inner = operations_[a];
      inner.code == Code::scale && (std::abs(factor) == 1 || inner.number == -1)) {
    factor *= inner.number;
    a = inner.a;
  }
  return factor == 1 ? a : unary(Code::scale, a, factor);
}

TapeWriter::Index TapeWriter::raised(Index base, Index exponent) {
  if (!is_constant(exponent)) {
    return unary(Code::exp, binary(Code::multiply, exponent, write({Code::log, base})));
  }
  const double number = operations_[exponent].number;
  if (number == 1) return base;
  if (number == 2) return unary(Code::square, base);
  return number == 0.5 ? unary(Code::sqrt, base) : unary(Code::power, base, number);
}

TapeWriter::Index TapeWriter::binary(Code code, Index a, Index b) {
  const bool is_sum = code == Code::add || code == Code::subtract;
  const double sign = code == Code::subtract ? -1 : 1;
  const Operation left = operations_[a], right = operations_[b];
  if (is_sum && is_constant(b)) return unary(Code::shift, a, sign * right.number);
  if (is_sum && is_constant(a)) return unary(Code::shift, scaled(b, sign), left.number);
  if (code != Code::multiply) return folded({code, a, b});
  if (is_constant(b)) return scaled(a, right.number);
  if (is_constant(a)) return scaled(b, left.number);
  if (a == b) return unary(Code::square, a);
  // 2*x*x is read as (2*x)*x, whose interval would reach below zero.
  if (left.code == Code::scale && left.a == b) return scaled(unary(Code::square, b), left.number);
  return write({code, a, b});
}

std::vector<Operation> TapeWriter::tape_of(Index result) const {
  std::vector<Operation> tape;
  std::unordered_map<Index, Index> places;
  for (std::vector<Index> waiting{result}; !waiting.empty();) {
    Operation operation = operations_[waiting.back()];
    const auto is_placed = [&](Index& operand) {
      const auto place = places.find(operand);
      if (place == places.end())
        waiting.push_back(operand);
      else
        operand = place->second;
      return place != places.end();
    };
    if (operation.operands() > 0 && !is_placed(operation.a)) continue;
    if (operation.operands() > 1 && !is_placed(operation.b)) continue;
    places[waiting.back()] = static_cast<Index>(tape.size());
    tape.push_back(operation);
    waiting.pop_back();
  }
  return tape;
}

Jet Expression::at(Vec3 point) const {
  using Code = Operation::Code;
  const std::vector<Operation>& tape = tape_->operations;
  Jet* const jets = tape_results<Jet>(tape.size());
  for (std::size_t i = 0; i < tape.size(); ++i) {
    const Operation& operation = tape[i];
    const Jet a = jets[operation.a], b = jets[operation.b];
    double value = operation.value(a.value, b.value);
    Vec3 gradient{};
    if (operation.code == Code::variable) {
      gradient = Mat3{}.row[static_cast<int>(value)];
      value = component(point, static_cast<int>(value));
    } else if (operation.code != Code::constant) {
      const double rate = operation.rate(a.value, b.value, value);
      if (std::isfinite(rate)) gradient = a.gradient * rate;
      switch (operation.code) {
        case Code::add:
          gradient = gradient + b.gradient;
          break;
        case Code::subtract:
          gradient = gradient - b.gradient;
          break;
        case Code::multiply:
          gradient = gradient + b.gradient * a.value;
          break;
        case Code::divide:
          gradient = gradient - b.gradient * (value * rate);
          break;
        case Code::min:
        case Code::max:
          gradient = gradient + b.gradient * (1 - rate);
          break;
        default:
          break;
      }
    }
    if (!std::isfinite(value)) return {std::numeric_limits<double>::quiet_NaN(), {}};
    jets[i] = {value, gradient};
  }
  return jets[tape.size() - 1];
}

bool operator==(const Expression& a, const Expression& b) {
  return a.tape_ == b.tape_ || a.tape_->operations == b.tape_->operations;
}

std::size_t Expression::bytes() const {
  return sizeof(Tape) + tape_->operations.capacity() * sizeof(Operation);
}

}  // namespace abut::detail
