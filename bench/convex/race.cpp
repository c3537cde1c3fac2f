#include <fmt/core.h>

#include <map>

#include "abut/query.hpp"
#include "convex/shapes.hpp"
#include "convex/workloads.hpp"
#include "harness/entrant.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

constexpr std::array convex_libraries{"abut", "FCL", "Coal", "Jolt", "Bullet"};

// How many of each library's answers are off by more than a hundred tolerances, at its best.
Times count_differences(std::list<Entrant>& entrants, Query query, std::size_t count) {
  const std::vector<Answer> ours = entrants.front().answers_to(query, count);
  Times fewest{};
  fewest.fill(never);
  for (Entrant& entrant : entrants) {
    if (entrant.least == never) continue;
    const std::vector<Answer> theirs = entrant.answers_to(query, count);
    double differing = 0;
    for (std::size_t i = 0; i < count; ++i)
      differing += std::abs(theirs[i].value - ours[i].value) <= 100 * convex_tolerance ? 0 : 1;
    fewest[entrant.library] = std::min(fewest[entrant.library], differing);
  }
  return fewest;
}

bool takes_part(const Entrant& entrant, const Body& body, Query query) {
  constexpr std::size_t jolt_most_vertices = 256;
  const std::string_view library = convex_libraries[entrant.library];
  if (library == "Jolt")
    return body.form != Form::ellipsoid && body.vertices.size() <= jolt_most_vertices;
  if (library == "Bullet") return body.form != Form::ellipsoid;
  return library != "FCL" || query != Query::penetration ||
         entrant.setting == "own";  // libccd's MPR finds no least depth.
}

}  // namespace

void race_on_convex_pairs(const std::filesystem::path& programs, bool peers, Report& report) {
  std::list<Entrant> entrants;
  entrants.emplace_back(programs / "convex_abut", 0, "");
  if (peers) {
    enter(entrants, programs / "convex_fcl", 1, {"own", "libccd"});
    enter(entrants, programs / "convex_coal", 2, {"plain", "Nesterov"});
    enter(entrants, programs / "convex_jolt", 3, {""});
    enter(entrants, programs / "convex_bullet", 4, {""});
  }
  std::vector<std::pair<std::string, Body>> bodies;
  bodies.reserve(hull_sizes.size());
  for (const int count : hull_sizes)
    bodies.emplace_back(fmt::format("hulls of {}", count), fibonacci_hull(count));
  bodies.insert(bodies.end(), {{"boxes", {{}, Form::box, half_axes}},
                               {"cylinders", {{}, Form::cylinder, {0.3, 0.3, 0.5}}},
                               {"ellipsoids", {{}, Form::ellipsoid, half_axes}},
                               {"capsules", {{}, Form::capsule, {0.2, 0.2, 0.3}}}});

  Table times{
      "Convex pairs, in ns",
      {"pair", "query", "start", "abut", "FCL", "Coal", "Jolt", "Bullet", "best peer / abut"}};
  std::map<std::pair<std::string, std::string>, std::vector<Times>> groups;
  for (const auto& [name, body] : bodies) {
    fmt::print(stderr, "{}\n", name);
    const bool is_hull = body.form == Form::triangles;
    for (Entrant& entrant : entrants) {
      if (!takes_part(entrant, body, Query::collide)) continue;
      entrant.take(body, body);
      entrant.time_build();
    }
    for (const auto& [query, label] : {std::pair(Query::collide, "collide"),
                                       {Query::distance, "distance"},
                                       {Query::penetration, "penetration"}}) {
      for (const bool warm : {false, true}) {
        if (warm && !is_hull) continue;
        const std::vector<Trial> trials = convex_trials(shape_of(body), query, warm);
        for (Entrant& entrant : entrants) entrant.take(trials, warm);
        const Times best = take_turns(entrants, [&, q = query, &b = body](Entrant& e) {
          return takes_part(e, b, q) ? e.time(q) : never;
        });
        const Times differing = count_differences(entrants, query, trials.size());
        if (peers && *std::min_element(differing.begin() + 1, differing.end()) > 0) {
          report.fail(fmt::format("no peer agrees with every {} of {}", label, name));
        }
        std::vector<Cell>& row =
            times.rows.emplace_back(std::vector<Cell>{name, label, warm ? "coherent" : "cold"});
        for (const double seconds : best) row.push_back(if_finite(1e9 * seconds));
        row.push_back(if_finite(lead(best)));
        groups[is_hull
                   ? std::pair("hulls", fmt::format("{}, {}", label, warm ? "coherent" : "cold"))
                   : std::pair<const char*, std::string>(name.c_str(), "all three")]
            .push_back(best);
      }
    }
  }
  Table means{"Convex pairs: best peer / abut", {"pair", "query", "geometric mean"}};
  for (const auto& [key, all] : groups)
    means.rows.push_back({key.first, key.second, if_finite(mean_of(all, lead))});
  report.add(times);
  report.add(means);
}

}  // namespace abut::bench
