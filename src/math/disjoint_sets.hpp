#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace abut::detail {

/// Sets of the numbers below `size`, each named by its first. At the start each number is alone.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  std::size_t size() const { return parent_.size(); }

  std::uint32_t first_of(std::uint32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t first = first_of(a), second = first_of(b);
    parent_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace abut::detail
