#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <span>

namespace abut::bench {

/// Each figure is the least of this many rounds.
inline constexpr int rounds = 3;

inline double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

inline double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// The mean time of one call, over as many calls as fill a round.
template <class Work>
double time_round(Work work, double (*clock)() = thread_seconds) {
  constexpr double round_seconds = 0.04;
  const double start = clock();
  for (int calls = 1;; ++calls) {
    work();
    const double elapsed = clock() - start;
    if (elapsed >= round_seconds) return elapsed / calls;
  }
}

template <class Work>
double least_time(Work work, double (*clock)() = thread_seconds) {
  double least = time_round(work, clock);
  for (int round = 1; round < rounds; ++round) least = std::min(least, time_round(work, clock));
  return least;
}

inline double geometric_mean(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

}  // namespace abut::bench
