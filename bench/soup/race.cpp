#include <fmt/core.h>

#include <list>
#include <map>

#include "sections.hpp"
#include "soup/referee.hpp"

namespace abut::bench {
namespace {

constexpr std::array query_names{"collide", "all pairs", "distance", "within"};
constexpr std::size_t build_row = query_names.size();
constexpr std::array libraries{"abut", "FCL", "Coal"};

// Neither peer measures distance with OBB, and FCL collides RSS by rebuilding the tree.
bool answers(const Entrant& entrant, Query query) {
  const bool overlap = query == Query::collide || query == Query::pairs;
  if (entrant.setting == "OBB") return overlap || (query == Query::within && entrant.library == 2);
  return entrant.setting != "RSS" || !overlap;
}

// What one family gave: for each query and for the build, each library's times.
struct Results {
  std::array<std::vector<Times>, build_row + 1> times;
  double bytes = 0, triangles = 0;
  double answers = 0, fcl_wrong = 0, coal_differs = 0;
};

void check_answers(std::list<Entrant>& entrants, const Match& match, const Series& series,
                   Results& results, Report& report) {
  const std::vector<Answer> ours = entrants.front().answers_to(series.query, series.trials.size());
  results.answers += static_cast<double>(ours.size());
  for (Entrant& entrant : entrants) {
    if (entrant.setting != "OBBRSS") continue;
    const std::vector<Answer> theirs = entrant.answers_to(series.query, series.trials.size());
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (entrant.library == 2) {
        results.coal_differs += values_agree(match, series.query, ours[i], theirs[i]) ? 0 : 1;
        continue;
      }
      const Ruling ruling = rule(match, series.query, series.trials[i], ours[i], theirs[i]);
      results.fcl_wrong += ruling == Ruling::peer_wrong ? 1 : 0;
      if (ruling == Ruling::abut_wrong) {
        report.fail(fmt::format("{} at pose {}: abut gives {} and FCL {}",
                                query_names[static_cast<int>(series.query)], i, ours[i].value,
                                theirs[i].value));
      }
    }
  }
}

void run_match(std::list<Entrant>& entrants, const Match& match, Results& results, Report& report) {
  const auto triangles = static_cast<double>(match.a.triangles.size() + match.b.triangles.size());
  for (Entrant& entrant : entrants) entrant.take({match.a}, {match.b});
  std::size_t bytes = 0;
  results.times[build_row].push_back(take_turns(entrants, [&](Entrant& entrant) {
    const auto [seconds, own_bytes] = entrant.time_build();
    bytes = std::max(bytes, own_bytes);
    return seconds / triangles;
  }));
  results.bytes += static_cast<double>(bytes);
  results.triangles += triangles;

  for (const Series& series : match.series) {
    for (Entrant& entrant : entrants) entrant.take(series.trials, false);
    results.times[static_cast<int>(series.query)].push_back(take_turns(entrants, [&](Entrant& e) {
      return answers(e, series.query) ? e.time(series.query) : never;
    }));
    check_answers(entrants, match, series, results, report);
  }
}

void tabulate(const std::vector<std::pair<std::string, Results>>& families, Report& report) {
  Table times{"Triangle soups",
              {"family", "query", "abut, µs", "FCL, µs", "Coal, µs", "best peer / abut"}};
  Table means{"Triangle soups: best peer / abut, without mates",
              {"query", "geometric mean", "worst"}};
  for (std::size_t row = 0; row <= build_row; ++row) {
    const std::string query = row == build_row ? "build, a triangle" : query_names[row];
    std::vector<double> ratios;
    for (const auto& [name, results] : families) {
      if (results.times[row].empty()) continue;
      std::vector<Cell> cells{name, query};
      for (std::size_t i = 0; i < libraries.size(); ++i) {
        cells.push_back(
            if_finite(mean_of(results.times[row], [i](Times t) { return t[i] * 1e6; })));
      }
      const double ratio = mean_of(results.times[row], lead);
      cells.push_back(if_finite(ratio));
      times.rows.push_back(cells);
      if (name != "mates" && std::isfinite(ratio)) ratios.push_back(ratio);
    }
    if (!ratios.empty())
      means.rows.push_back({query, geometric_mean(ratios), std::ranges::min(ratios)});
  }
  Table checks{"Triangle soups: memory and answers",
               {"family", "bytes a triangle", "answers", "FCL proved wrong", "Coal differs"}};
  for (const auto& [name, r] : families) {
    checks.rows.push_back({name, r.bytes / r.triangles, r.answers, r.fcl_wrong, r.coal_differs});
  }
  report.add(times);
  if (!means.rows.empty()) report.add(means);
  report.add(checks);
}

}  // namespace

void race_on_soups(const std::vector<std::string>& families, const std::filesystem::path& programs,
                   bool peers, Report& report) {
  std::list<Entrant> entrants;
  entrants.emplace_back(programs / "soup_abut", 0, "");
  if (peers) {
    enter(entrants, programs / "soup_fcl", 1, {"OBB", "RSS", "OBBRSS"});
    enter(entrants, programs / "soup_coal", 2, {"OBB", "RSS", "OBBRSS"});
  }
  std::vector<std::pair<std::string, Results>> all;
  for (const std::string& name : families) {
    const std::vector<Match> matches = make_family(name);
    fmt::print(stderr, "{}{}\n", name, matches.empty() ? " is skipped: ABUT_DATA is not set" : "");
    if (!matches.empty()) all.emplace_back(name, Results());
    for (const Match& match : matches) run_match(entrants, match, all.back().second, report);
  }
  tabulate(all, report);
}

}  // namespace abut::bench
