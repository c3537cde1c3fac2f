#include <fmt/core.h>

#include "abut/query.hpp"
#include "harness/entrant.hpp"
#include "impact/sampling.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

// abut is allowed the rounding of the referee's poses, and FCL ten times the error it asks for.
constexpr double own_lateness = 1e-9, peer_lateness = 1e-3;

struct Showing {
  std::vector<Verdict> verdicts;
  double seconds = never;  ///< The mean for one verdict.
};

Showing ask_fcl(const std::filesystem::path& program, const char* solver, const Heat& heat,
                bool turns) {
  Worker process(program, solver);
  send_body(process, heat.body_a);
  send_body(process, heat.body_b);
  process.send(turns);
  std::vector<Course> courses(heat.flights.size());
  std::ranges::transform(heat.flights, courses.begin(), &Flight::course);
  process.send(courses);
  Showing showing;
  double total = 0;
  while (process.has_more()) {
    showing.verdicts.push_back(process.receive<Verdict>());
    total += process.receive<double>();
    showing.seconds = total / static_cast<double>(showing.verdicts.size());
  }
  return showing;
}

struct OwnShowing : Showing {
  double distance_seconds = never, hits = 0, unconverged = 0;
};

OwnShowing ask_abut(const Heat& heat) {
  const Sweep still{heat.a};
  std::vector<Sweep> sweeps;
  OwnShowing own;
  for (const Flight& flight : heat.flights) {
    sweeps.push_back({heat.b, flight.start, flight.at(1)});
    const std::optional<Impact> impact = time_of_impact(still, sweeps.back(), {.threads = 1});
    own.verdicts.push_back({impact.has_value(), impact ? impact->time : 0});
    own.hits += impact ? 1 : 0;
    own.unconverged += impact && !impact->converged ? 1 : 0;
  }
  const auto mean_time = [&](auto query) {
    return time_round([&] { std::ranges::for_each(sweeps, query); }) /
           static_cast<double>(sweeps.size());
  };
  const auto sweep = [&](const Sweep& b) { time_of_impact(still, b, {.threads = 1}); };
  const auto measure = [&](const Sweep& b) { distance(heat.a, {}, b.shape, b.pose); };
  for (int round = 0; round < rounds; ++round) {
    own.seconds = std::min(own.seconds, mean_time(sweep));
    own.distance_seconds = std::min(own.distance_seconds, mean_time(measure));
  }
  return own;
}

struct RigidTables {
  Table times{"Rigid time of impact",
              {"pair", "motion", "hits, %", "abut, µs", "distance, µs", "in distance queries",
               "FCL default, µs", "FCL advancement, µs"}};
  Table faults{"Rigid time of impact: misses / late / false hits, of the sweeps answered",
               {"pair", "motion", "abut", "not converged", "FCL default", "FCL advancement"}};
};

// Returns abut's time in distance queries. `fcl` is empty if that takes no part.
double run_heat(Heat heat, bool turns, const std::filesystem::path& fcl, RigidTables& tables,
                Report& report) {
  if (!turns) {
    for (Flight& flight : heat.flights) flight.angle = 0;
  }
  const std::string motion = turns ? "turning" : "straight";
  fmt::print(stderr, "{}, {}\n", heat.name, motion);
  const OwnShowing own = ask_abut(heat);
  const std::vector<std::optional<double>> contacts = sampled_contacts(heat, own.verdicts);
  const auto summary = [](const Faults& f, const Showing& showing) {
    return fmt::format("{} / {} / {} of {}", f.misses, f.late, f.false_hits,
                       showing.verdicts.size());
  };
  const Faults ours = judge(heat, contacts, own.verdicts, own_lateness);
  if (ours.misses + ours.late > 0 || ours.false_hits > own.unconverged) {
    report.fail(fmt::format("{}, {}: abut's misses / late / false hits are {}", heat.name, motion,
                            summary(ours, own)));
  }
  const double ratio = own.seconds / own.distance_seconds;
  std::vector<Cell> times{heat.name,
                          motion,
                          100 * own.hits / static_cast<double>(heat.flights.size()),
                          own.seconds * 1e6,
                          own.distance_seconds * 1e6,
                          ratio};
  std::vector<Cell> faults{heat.name, motion, summary(ours, own), own.unconverged};
  for (const char* solver : {"default", "advancement"}) {
    const Showing theirs = fcl.empty() ? Showing() : ask_fcl(fcl, solver, heat, turns);
    times.push_back(if_finite(theirs.seconds * 1e6));
    faults.emplace_back(
        theirs.verdicts.empty()
            ? "-"
            : summary(judge(heat, contacts, theirs.verdicts, peer_lateness), theirs));
  }
  tables.times.rows.push_back(times);
  tables.faults.rows.push_back(faults);
  return ratio;
}

}  // namespace

void race_on_rigid_sweeps(const std::filesystem::path& programs, bool peers, Report& report) {
  std::filesystem::path fcl = peers ? programs / "impact_fcl" : "";
  if (peers && !std::filesystem::exists(fcl)) {
    fmt::print(stderr, "impact_fcl is skipped: it was not built\n");
    fcl.clear();
  }
  RigidTables tables;
  Table means{"Rigid time of impact on soups, in distance queries",
              {"motion", "geometric mean", "worst"}};
  const std::vector<Heat> soups = soup_heats(), primitives = primitive_heats();
  for (const bool turns : {false, true}) {
    std::vector<double> ratios;
    ratios.reserve(soups.size());
    for (const Heat& heat : soups) ratios.push_back(run_heat(heat, turns, fcl, tables, report));
    means.rows.push_back(
        {turns ? "turning" : "straight", geometric_mean(ratios), std::ranges::max(ratios)});
    for (const Heat& heat : primitives) run_heat(heat, turns, fcl, tables, report);
  }
  report.add(means);
  report.add(tables.times);
  report.add(tables.faults);
}

}  // namespace abut::bench
