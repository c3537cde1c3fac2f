#pragma once

#include <map>

#include "curved/formula.hpp"

namespace abut::detail {

/// Puts a Formula together, and makes one wall of those that coincide.
class FormulaWriter {
 public:
  /// `reach` is about how far the solid's features lie from the origin.
  explicit FormulaWriter(double reach) : blur_(0x1p-44 * reach) {}

  /// Adds a junction, whose operands are what `write` adds.
  template <class Write>
  void add(Term::Kind kind, Write write) {
    const std::size_t head = terms_.size();
    terms_.push_back({kind});
    write();
    terms_[head].size = static_cast<std::uint32_t>(terms_.size() - head);
  }

  /// Adds the inside of a wall.
  void add(const Wall& wall) { terms_.push_back({Term::Kind::side, 1, side_for(wall)}); }

  void add(const Formula& formula, const Placing& placing, bool negated = false);

  /// Adds the six planes of a box.
  void add(const Aabb& box);

  /// Adds the points where a function is at most zero, as far as they are within `bounds`.
  void add(const Expression& function, const Aabb& bounds);

  /// One thing must have been added at the top.
  Formula finish() const;

 private:
  Side side_for(const Wall& wall);
  bool coincide(const Wall& a, const Wall& b) const;

  double blur_;
  std::vector<Wall> walls_;
  std::vector<Term> terms_;
  std::multimap<double, std::uint32_t> by_print_;
};

}  // namespace abut::detail
