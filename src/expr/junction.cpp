#include "expr/tape.hpp"

namespace abut::detail {
namespace {

// A function rises or falls with an operand that it reaches through sums and constant factors, so
// a crease there can be taken to the top: g(max(a, b)) = max(g(a), g(b)) if g rises.
class Creases {
  using Code = Operation::Code;
  using Index = TapeWriter::Index;

 public:
  explicit Creases(const std::vector<Operation>& tape) : tape_(tape), counts_(tape.size()) {
    for (std::size_t i = 0; i < tape.size(); ++i) {
      const Count a = counts_[tape[i].a], b = counts_[tape[i].b];
      const Code code = tape[i].code;
      if (code == Code::abs) counts_[i] = {2 * a.pieces, 1};
      if (code == Code::min || code == Code::max) counts_[i] = {a.pieces + b.pieces, 1};
      if (code == Code::add || code == Code::subtract) {
        counts_[i] = {a.pieces * b.pieces, a.creases + b.creases};
      }
      if (code == Code::shift || factor(tape[i]) != 0) counts_[i] = a;
    }
  }

  // Finds the first crease. A sum of n has 2^n smooth pieces, so a long one is left whole.
  bool find() {
    crease_ = static_cast<Index>(tape_.size() - 1);
    const Count count = counts_[crease_];
    if (count.creases == 0) return false;
    for (;;) {
      const Operation& operation = tape_[crease_];
      if (operation.code == Code::abs || operation.code >= Code::min) break;
      path_.push_back(crease_);
      const bool is_first = counts_[operation.a].creases > 0;
      if (factor(operation) < 0 || (!is_first && operation.code == Code::subtract)) {
        rises_ = !rises_;
      }
      crease_ = is_first ? operation.a : operation.b;
    }
    constexpr double spare_pieces = 64;
    return count.pieces <= spare_pieces + static_cast<double>(tape_.size()) ||
           (count.creases == 1 && tape_[crease_].code != Code::abs);
  }

  bool is_all() const { return rises_ == (tape_[crease_].code != Code::min); }

  std::vector<std::vector<Operation>> parts() const {
    TapeWriter writer(tape_);
    const Operation& crease = tape_[crease_];
    std::vector<Index> waiting{crease_};
    if (crease.code == Code::abs) waiting = {writer.scaled(crease.a, -1), crease.a};
    std::vector<std::vector<Operation>> tapes;
    while (!waiting.empty()) {
      const Index operand = waiting.back();
      waiting.pop_back();
      if (crease.code != Code::abs && tape_[operand].code == crease.code) {
        waiting.insert(waiting.end(), {tape_[operand].b, tape_[operand].a});
      } else {
        tapes.push_back(writer.tape_of(substituted(writer, operand)));
      }
    }
    return tapes;
  }

 private:
  struct Count {
    double pieces = 1, creases = 0;
  };

  // The constant that an operation multiplies or divides by, or else zero.
  double factor(const Operation& operation) const {
    if (operation.code == Code::scale) return operation.number;
    const Operation& divisor = tape_[operation.b];
    return operation.code == Code::divide && divisor.code == Code::constant ? divisor.number : 0;
  }

  // The function with `part` in place of the crease.
  Index substituted(TapeWriter& writer, Index part) const {
    for (std::size_t i = path_.size(); i-- > 0;) {
      const auto& [code, a, b, number, axes] = tape_[path_[i]];
      if (code == Code::scale)
        part = writer.scaled(part, number);
      else if (code == Code::shift)
        part = writer.unary(code, part, number);
      else if (counts_[a].creases > 0)
        part = writer.binary(code, part, b);
      else
        part = writer.binary(code, a, part);
    }
    return part;
  }

  const std::vector<Operation>& tape_;
  std::vector<Count> counts_;
  std::vector<Index> path_;
  Index crease_ = 0;
  bool rises_ = true;
};

}  // namespace

std::optional<Expression::Junction> Expression::junction() const {
  Creases creases(tape_->operations);
  if (!creases.find()) return std::nullopt;
  Junction junction{creases.is_all(), {}};
  for (std::vector<Operation>& part : creases.parts()) {
    junction.parts.emplace_back().tape_ = std::make_shared<Tape>(Tape{std::move(part)});
  }
  return junction;
}

}  // namespace abut::detail
