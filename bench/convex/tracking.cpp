#include <fmt/core.h>

#include "abut/features.hpp"
#include "convex/shapes.hpp"
#include "convex/workloads.hpp"
#include "harness/timing.hpp"
#include "sections.hpp"

namespace abut::bench {

void time_feature_tracking(Report& report) {
  Table table{"Coherent hulls, in ns",
              {"vertices", "distance", "closest_features", "ratio", "steps", "% left to GJK"}};
  for (const int count : hull_sizes) {
    const Shape hull = shape_of(fibonacci_hull(count));
    const std::vector<Trial> trials = convex_trials(hull, Query::distance, true);
    const Pose origin;
    Cache cache;
    std::vector<double> by_gjk(trials.size()), by_walk(trials.size());
    const auto measure = [&] {
      for (std::size_t i = 0; i < trials.size(); ++i)
        by_gjk[i] =
            distance(hull, origin, hull, trials[i].pose, {convex_tolerance, &cache}).distance;
    };
    const auto walk = [&](Counters* counters) {
      for (std::size_t i = 0; i < trials.size(); ++i)
        by_walk[i] =
            closest_features(hull, origin, hull, trials[i].pose, {&cache, counters}).distance;
    };
    Counters work;
    walk(&work);
    const double each = 1.0 / static_cast<double>(trials.size());
    const double gjk_time = least_time(measure), walk_time = least_time([&] { walk(nullptr); });
    if (!std::ranges::equal(by_gjk, by_walk, [](double x, double y) {
          return std::abs(x - y) <= convex_tolerance;
        })) {
      report.fail(fmt::format("closest_features and distance differ on hulls of {}", count));
    }
    table.rows.push_back({std::to_string(count), 1e9 * gjk_time * each, 1e9 * walk_time * each,
                          walk_time / gjk_time, static_cast<double>(work.primitive_tests) * each,
                          100 * static_cast<double>(work.exact_tests) * each});
  }
  report.add(table);
}

}  // namespace abut::bench
