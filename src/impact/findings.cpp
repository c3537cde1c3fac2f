#include "impact/findings.hpp"

#include <algorithm>
#include <tuple>

#include "query/counting.hpp"

namespace abut::detail {
namespace {

auto pieces_of(const Impact& x) {
  return std::tie(x.feature_a.part, x.feature_b.part, x.feature_a.element, x.feature_b.element,
                  x.corners_a, x.corners_b);
}

bool comes_before(const Impact& x, const Impact& y) {
  if (x.time != y.time) return x.time < y.time;
  return x.converged != y.converged ? x.converged : pieces_of(x) < pieces_of(y);
}

}  // namespace

void Findings::offer(Impact impact, bool swapped) {
  if (swapped) {
    impact.normal = Vec3{} - impact.normal;
    std::swap(impact.feature_a, impact.feature_b);
    std::swap(impact.corners_a, impact.corners_b);
  }
  const std::lock_guard lock(mutex_);
  if (impact.time > limit()) return;
  if (!first_ || comes_before(impact, *first_)) first_ = impact;
  if (wants_all()) {
    all_.push_back(impact);
  } else {
    limit_.store(impact.time, std::memory_order_relaxed);
  }
}

std::vector<Impact> Findings::take_all() {
  std::ranges::sort(all_, [](const Impact& x, const Impact& y) {
    return pieces_of(x) != pieces_of(y) ? pieces_of(x) < pieces_of(y) : x.time < y.time;
  });
  all_.erase(std::ranges::unique(all_, {}, pieces_of).begin(), all_.end());
  std::ranges::sort(all_, comes_before);
  return std::move(all_);
}

void Findings::count(const Counters& own, Counters* total) { add_counts(own, total, mutex_); }

}  // namespace abut::detail
