#pragma once

#include <span>
#include <vector>

#include "curved/wall.hpp"

namespace abut::detail {

/// One side of a wall.
struct Side {
  double sign() const { return outer ? -1 : 1; }

  std::uint32_t wall = 0;
  bool outer = false;

  friend bool operator==(const Side&, const Side&) = default;
};

/// A node of a Boolean formula, which is stored as a list in prefix order. `all` of nothing is
/// everywhere, and `any` of nothing is nowhere.
struct Term {
  enum class Kind : std::uint8_t { side, all, any };

  /// Negating every node negates the formula.
  Term negated() const {
    if (kind == Kind::side) return {kind, 1, {side.wall, !side.outer}};
    return {kind == Kind::all ? Kind::any : Kind::all, size};
  }

  Kind kind = Kind::any;
  std::uint32_t size = 1;  ///< The nodes in it, itself included.
  Side side{};
};

/// Calls visit(operand) for each operand of the formula at the head of `terms`.
template <class Visit>
void for_operands(std::span<const Term> terms, Visit visit) {
  for (std::uint32_t i = 1; i < terms[0].size; i += terms[i].size)
    visit(terms.subspan(i, terms[i].size));
}

enum class Truth { no, maybe, yes };

/// Appends to `out` what is left of a formula once judge(side) has given the Truth of its sides.
/// Nothing is appended unless the result is `maybe`. What is has no operand of its own kind, and no
/// junction of one operand.
template <class Judge>
Truth simplify(std::span<const Term> terms, Judge&& judge, std::vector<Term>& out) {
  const Term::Kind kind = terms[0].kind;
  if (kind == Term::Kind::side) {
    const Truth truth = judge(terms[0].side);
    if (truth == Truth::maybe) out.push_back(terms[0]);
    return truth;
  }
  const Truth deciding = kind == Term::Kind::all ? Truth::no : Truth::yes;
  const auto head = static_cast<std::ptrdiff_t>(out.size());
  out.push_back(terms[0]);
  for (std::uint32_t i = 1; i < terms[0].size; i += terms[i].size) {
    const auto start = static_cast<std::ptrdiff_t>(out.size());
    const Truth truth = simplify(terms.subspan(i, terms[i].size), judge, out);
    if (truth == deciding) {
      out.resize(head);
      return deciding;
    }
    if (truth == Truth::maybe && out[start].kind == kind) out.erase(out.begin() + start);
  }
  const auto size = static_cast<std::uint32_t>(out.size() - head);
  out[head].size = size;
  if (size == 1 || size == 1 + out[head + 1].size) out.erase(out.begin() + head);
  if (size > 1) return Truth::maybe;
  return deciding == Truth::no ? Truth::yes : Truth::no;
}

/// A solid, as a Boolean formula over the sides of walls. It is the closure of the points that
/// satisfy the formula strictly, so a flush cut leaves no skin. Walls that coincide to rounding
/// error are one wall, whichever way they face.
struct Formula {
  /// The function that is at most zero on that side.
  Jet at(Side side, Vec3 point) const {
    const Jet jet = walls[side.wall].at(point);
    return {jet.value * side.sign(), jet.gradient * side.sign()};
  }

  /// `yes` proves that the whole ball is in the solid, and `no` that none of it is.
  Truth holds(Vec3 point, double radius) const;

  /// All that is outside the solid.
  Formula complement() const;

  std::size_t bytes() const;

  std::vector<Wall> walls{};
  std::vector<Term> terms{Term{}};
};

}  // namespace abut::detail
