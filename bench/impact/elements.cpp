#include <fmt/core.h>

#include "harness/timing.hpp"
#include "sections.hpp"
#include "support/ccd_queries.hpp"

namespace abut::bench {
namespace {

using testing::CcdQuery;

std::vector<Cell> element_row(const std::string& source, const std::string& kind,
                              const std::vector<CcdQuery>& queries, Report& report) {
  std::vector<std::array<Sweep, 2>> pairs;
  double collisions = 0, false_hits = 0, misses = 0;
  for (const CcdQuery& query : queries) {
    const auto& [a, b] = pairs.emplace_back(query.sweeps());
    const bool hit = time_of_impact(a, b).has_value();
    collisions += query.touches ? 1 : 0;
    false_hits += hit && !query.touches ? 1 : 0;
    misses += !hit && query.touches ? 1 : 0;
  }
  if (misses > 0) report.fail(fmt::format("{}, {}: {} collisions missed", source, kind, misses));
  const double ready = least_time([&] {
    for (const auto& [a, b] : pairs) time_of_impact(a, b);
  });
  const double from_points = least_time([&] {
    for (const CcdQuery& query : queries) {
      const auto [a, b] = query.sweeps();
      time_of_impact(a, b);
    }
  });
  const auto count = static_cast<double>(queries.size());
  return {source,
          kind,
          count,
          collisions,
          false_hits,
          misses,
          ready / count * 1e6,
          from_points / count * 1e6};
}

}  // namespace

void time_element_impacts(Report& report) {
  const std::vector<CcdQuery> all = testing::read_ccd_queries();
  if (all.empty()) {
    fmt::print(stderr, "vertex-face and edge-edge are skipped: ABUT_DATA is not set\n");
    return;
  }
  Table table{"Vertex-face and edge-edge",
              {"source", "kind", "queries", "collisions", "false hits", "misses", "mean, µs",
               "with making the shapes, µs"}};
  for (const bool handcrafted : {true, false}) {
    for (const bool edges : {false, true}) {
      std::vector<CcdQuery> some;
      std::ranges::copy_if(all, std::back_inserter(some), [&](const CcdQuery& query) {
        return query.handcrafted == handcrafted && query.edges == edges;
      });
      table.rows.push_back(element_row(handcrafted ? "handcrafted" : "simulation",
                                       edges ? "edge-edge" : "vertex-face", some, report));
    }
  }
  table.rows.push_back(element_row("all", "both", all, report));
  report.add(table);
}

}  // namespace abut::bench
