#pragma once

#include <filesystem>
#include <limits>
#include <list>

#include "harness/contender.hpp"
#include "harness/report.hpp"

// The driver's side of a race.

namespace abut::bench {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// A setting that takes this many times as long as its library's best is not timed again.
inline constexpr double far_behind = 1.5;

/// A time for each library, abut's first. Those that took no part have `never`.
using Times = std::array<double, 5>;

/// A truth value, a count or a distance, and the triangles behind it.
struct Answer {
  double value = 0;
  TrianglePairs witnesses;
};

/// One library with one of its settings.
class Entrant {
 public:
  Entrant(const std::filesystem::path& program, std::size_t index, const std::string& name)
      : library(index), setting(name), process_(program, name) {}

  void take(const Body& a, const Body& b) {
    process_.send(Request::take_bodies);
    send_body(process_, a);
    send_body(process_, b);
  }

  /// Builds the bodies, and gives the seconds and the bytes that it took.
  std::pair<double, std::size_t> time_build() {
    process_.send(Request::time_build);
    return {process_.receive<double>(), process_.receive<std::size_t>()};
  }

  void take(const std::vector<Trial>& trials, bool warm) {
    process_.send(Request::take_trials);
    process_.send(trials);
    process_.send(warm);
  }

  /// The mean over the trials.
  double time(Query query) {
    process_.send(Request::time_query);
    process_.send(query);
    return process_.receive<double>();
  }

  std::vector<Answer> answers_to(Query query, std::size_t trials) {
    process_.send(Request::give_answers);
    process_.send(query);
    std::vector<Answer> answers(trials);
    for (Answer& answer : answers)
      answer = {process_.receive<double>(), process_.receive_all<TrianglePairs::value_type>()};
    return answers;
  }

  std::size_t library;
  std::string setting;
  double least = never;

 private:
  Worker process_;
};

/// Enters a peer once for each setting, if its program was built.
inline void enter(std::list<Entrant>& entrants, const std::filesystem::path& program,
                  std::size_t library, std::initializer_list<const char*> settings) {
  if (!std::filesystem::exists(program)) {
    std::fprintf(stderr, "%s is skipped: it was not built\n", program.filename().c_str());
    return;
  }
  for (const char* setting : settings) entrants.emplace_back(program, library, setting);
}

/// Takes turns for several rounds, and gives each library's best. An entrant that is far behind its
/// own library's best sits out the later rounds.
template <class Measure>
Times take_turns(std::list<Entrant>& entrants, Measure measure) {
  Times best{};
  best.fill(never);
  for (int round = 0; round < rounds; ++round) {
    for (Entrant& entrant : entrants) {
      if (round > 0 && entrant.least > far_behind * best[entrant.library]) continue;
      entrant.least = std::min(round > 0 ? entrant.least : never, measure(entrant));
      best[entrant.library] = std::min(best[entrant.library], entrant.least);
    }
  }
  return best;
}

/// The best peer's time over abut's.
inline double lead(Times times) {
  return *std::min_element(times.begin() + 1, times.end()) / times[0];
}

template <class Figure>
double mean_of(const std::vector<Times>& times, Figure figure) {
  std::vector<double> figures(times.size());
  std::ranges::transform(times, figures.begin(), figure);
  return geometric_mean(figures);
}

inline Cell if_finite(double value) { return std::isfinite(value) ? Cell(value) : Cell("-"); }

}  // namespace abut::bench
