#include "abut/clash.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "assembly.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace abut::cli {
namespace {

void warn_of_open_parts(const std::vector<PartSummary>& parts) {
  constexpr std::size_t most_named = 5;
  std::size_t open = 0;
  std::string names;
  for (const PartSummary& part : parts) {
    if (part.closed || ++open > most_named) continue;
    names += fmt::format("{}{}", open > 1 ? ", " : "", part.name);
  }
  if (open > most_named) names += fmt::format(" and {} more", open - most_named);
  if (open > 0) print_warning("not closed, so checked as a surface with no inside: " + names);
}

// Digits far below the tolerance are rounding noise, and 1e-16 is harder to read than 0.
double denoised(double length, double tolerance) {
  constexpr double noise_share = 1e-3;
  return std::abs(length) < tolerance * noise_share ? 0 : length;
}

void print_clashes(const ClashSummary& summary) {
  const auto label = [&](std::size_t part) {
    return summary.parts[part].name + (summary.parts[part].closed ? "" : " (open)");
  };
  const auto clean = [&](double length) { return denoised(length, summary.report.tolerance); };
  std::vector<std::vector<std::string>> rows{{"class", "a", "b", "distance", "depth", "point"}};
  for (const Clash& clash : summary.report.clashes) {
    rows.push_back({std::string(to_string(clash.kind)), label(clash.a), label(clash.b),
                    show(clean(clash.distance)), show(clean(clash.depth)),
                    show(Vec3{clean(clash.point.x), clean(clash.point.y), clean(clash.point.z)})});
  }
  print_table(std::move(rows), "<<<>><");
  print_line("");
}

void print_totals(const ClashSummary& summary) {
  std::map<ClashClass, std::size_t> counts;
  for (const Clash& clash : summary.report.clashes) ++counts[clash.kind];
  std::string totals;
  for (const auto& [kind, count] : counts) {
    totals += fmt::format("{}{} {}", totals.empty() ? "" : ", ", count, to_string(kind));
  }
  print_line(fmt::format("{}: {} (tolerance {})", counted(summary.parts.size(), "part"),
                         totals.empty() ? "no clashes" : totals,
                         show(summary.report.tolerance, summary.units)));
}

}  // namespace

Status run_clash(const ClashArguments& arguments) {
  std::vector<ModelFile> models(arguments.files.size());
  std::ranges::transform(arguments.files, models.begin(), open_model);
  ClashSummary summary{.units = unify_units(models), .parts = describe_parts(models)};
  warn_of_open_parts(summary.parts);
  if (summary.parts.size() == 1) {
    print_warning(arguments.files.front() + ": holds one part, so there is no pair to check");
  }
  summary.report =
      find_clashes(build_parts(std::move(models), summary.parts),
                   {.clearance = arguments.clearance, .tolerance = arguments.tolerance});
  const std::vector<Clash>& clashes = summary.report.clashes;
  if (arguments.json) {
    print_line(to_json(summary));
  } else {
    if (!clashes.empty()) print_clashes(summary);
    print_totals(summary);
  }
  const auto is_mate = [](const Clash& clash) { return clash.kind == ClashClass::touching; };
  return std::ranges::all_of(clashes, is_mate) ? Status::nothing_found : Status::found;
}

}  // namespace abut::cli
