#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "abut/query.hpp"

namespace abut::detail {

/// The first impact, or all, from any number of threads. Of those at one time, the lowest features
/// come first, so the order in which they are offered changes nothing.
class Findings {
 public:
  enum class Wanted { first, all };

  explicit Findings(Wanted wanted, double limit = 1) : wanted_(wanted), limit_(limit) {}

  bool wants_all() const { return wanted_ == Wanted::all; }

  /// A later impact is of no interest.
  double limit() const { return limit_.load(std::memory_order_relaxed); }

  /// With `swapped`, the impact's a is the query's b.
  void offer(Impact impact, bool swapped = false);

  /// Whether one is at time 0.
  bool has_one_at_start() const { return first_ && first_->time == 0; }

  const std::optional<Impact>& first() const { return first_; }

  /// Earliest first, and each pair of pieces once.
  std::vector<Impact> take_all();

  /// Adds one thread's counts to the query's, which may be null.
  void count(const Counters& own, Counters* total);

 private:
  Wanted wanted_;
  std::atomic<double> limit_;
  std::mutex mutex_;
  std::optional<Impact> first_;
  std::vector<Impact> all_;
};

}  // namespace abut::detail
