#pragma once

#include <mutex>

#include "abut/query.hpp"

namespace abut::detail {

/// Adds one thread's counts to a query's, which may be null, and which `mutex` guards.
inline void add_counts(const Counters& own, Counters* total, std::mutex& mutex) {
  if (total == nullptr) return;
  const std::lock_guard lock(mutex);
  total->volume_tests += own.volume_tests;
  total->primitive_tests += own.primitive_tests;
  total->exact_tests += own.exact_tests;
}

}  // namespace abut::detail
