#include <fmt/core.h>

#include "abut/query_file.hpp"
#include "commands.hpp"
#include "models.hpp"
#include "output.hpp"

namespace abut::cli {

Status run_distance(const PairArguments& arguments) {
  const auto [a, b, units] = load_pair(arguments);
  const Distance gap = distance(a.shape, a.pose, b.shape, b.pose);
  if (arguments.json) {
    print_line(to_json(gap));
    return Status::nothing_found;
  }
  print_line(fmt::format("distance  {}{}", show(gap.distance, units),
                         gap.upper == 0 ? " (colliding)" : ""));
  if (!gap.converged) {
    print_line(fmt::format("between   {} and {}", show(gap.lower), show(gap.upper, units)));
  }
  const auto named = [](const PlacedModel& model, Feature feature) {
    return model.has_patches ? fmt::format("patch {}", feature.part)
                             : fmt::format("triangle {}", feature.element);
  };
  print_text(aligned({{"point a ", show(gap.point_a), named(a, gap.feature_a), arguments.a.file},
                      {"point b ", show(gap.point_b), named(b, gap.feature_b), arguments.b.file}},
                     "<<<<"));
  return Status::nothing_found;
}

}  // namespace abut::cli
