#pragma once

#include <algorithm>
#include <numeric>

#include "shape/weld.hpp"

namespace abut::detail {

/// Sorted lists of values, one for each vertex, made in linear time but for sorting each list.
template <class Value>
class Lists {
 public:
  /// `enumerate(add)` calls add(vertex, value) for each entry, and is run twice.
  template <class Enumerate>
  Lists(std::size_t vertices, Enumerate enumerate) : start_(vertices + 2) {
    enumerate([this](Index vertex, const Value&) { ++start_[vertex + 2]; });
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    values_.resize(start_.back());
    enumerate([this](Index vertex, const Value& value) { values_[start_[vertex + 1]++] = value; });
    for (Index vertex = 0; vertex < vertices; ++vertex) std::ranges::sort(of(vertex));
  }

  std::span<Value> of(Index vertex) {
    return std::span(values_).subspan(start_[vertex], start_[vertex + 1] - start_[vertex]);
  }

 private:
  std::vector<Index> start_;
  std::vector<Value> values_;
};

}  // namespace abut::detail
