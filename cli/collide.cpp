#include <fmt/core.h>

#include "abut/query.hpp"
#include "commands.hpp"
#include "models.hpp"
#include "output.hpp"

namespace abut::cli {

Status run_collide(const PairArguments& arguments, std::optional<double> margin) {
  const auto [a, b, units] = load_pair(arguments);
  const bool colliding = collide(a.shape, a.pose, b.shape, b.pose);
  const bool found = colliding || (margin && within(a.shape, a.pose, b.shape, b.pose, *margin));
  if (arguments.json) {
    print_line(margin ? fmt::format(R"({{"colliding": {}, "within": {}}})", colliding, found)
                      : fmt::format(R"({{"colliding": {}}})", colliding));
  } else if (colliding) {
    print_line("colliding");
  } else if (margin) {
    print_line(
        fmt::format("apart, {} {}", found ? "but within" : "by more than", show(*margin, units)));
  } else {
    print_line("apart");
  }
  return found ? Status::found : Status::nothing_found;
}

}  // namespace abut::cli
