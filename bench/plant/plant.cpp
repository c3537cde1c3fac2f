#include "support/plant.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "harness/timing.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

struct PlantCost {
  double seconds, cpu_seconds, peak_bytes;
};

// A forked child's peak starts from what this process holds, so it can only be overstated.
PlantCost check_plant_once(const std::filesystem::path& program,
                           const std::filesystem::path& folder) {
  const std::string scene = folder / "plant.json", out = folder / "report.json";
  const std::string clearance = fmt::format("{}", test::Plant::clearance);
  const double start = wall_seconds();
  const pid_t child = fork();
  if (child == 0) {
    dup2(open(out.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644), STDOUT_FILENO);
    execl(program.c_str(), "abut", "clash", scene.c_str(), "--clearance", clearance.c_str(),
          "--json", nullptr);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || !WIFEXITED(status) ||
      WEXITSTATUS(status) != 1)
    throw std::runtime_error("abut clash did not exit with 1 on " + scene);
  const auto seconds = [](timeval t) {
    return static_cast<double>(t.tv_sec) + 1e-6 * static_cast<double>(t.tv_usec);
  };
  return {wall_seconds() - start, seconds(usage.ru_utime) + seconds(usage.ru_stime),
          1024 * static_cast<double>(usage.ru_maxrss)};
}

}  // namespace

void time_plants(const std::filesystem::path& programs, Report& report) {
  constexpr std::size_t fault_spacing = 47;
  Table table{"abut clash on a plant, from its scene file to JSON, by the wall clock on all cores",
              {"parts", "triangles, millions", "mates", "faults", "seconds", "times the first",
               "CPU seconds", "peak, MB"}};
  const std::filesystem::path folder = programs / "plant";
  double first = 0;
  for (const std::size_t spools : {2000, 20000}) {
    const test::Plant plant = test::write_plant(folder, spools, fault_spacing);
    PlantCost least = check_plant_once(programs / "abut", folder);
    for (int round = 1; round < rounds; ++round) {
      const PlantCost cost = check_plant_once(programs / "abut", folder);
      least = {std::min(least.seconds, cost.seconds), std::min(least.cpu_seconds, cost.cpu_seconds),
               std::max(least.peak_bytes, cost.peak_bytes)};
    }
    const std::string difference = test::first_difference(plant, folder / "report.json");
    if (!difference.empty()) report.fail("plant: " + difference);
    if (first == 0) first = least.seconds;
    table.rows.push_back({std::to_string(plant.parts), static_cast<double>(plant.triangles) / 1e6,
                          std::to_string(plant.pairs.size() - plant.faults),
                          std::to_string(plant.faults), least.seconds, least.seconds / first,
                          least.cpu_seconds, least.peak_bytes / 1e6});
  }
  std::filesystem::remove_all(folder);
  report.add(table);
}

}  // namespace abut::bench
