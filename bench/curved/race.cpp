#include <fmt/core.h>

#include <fstream>
#include <optional>
#include <sstream>

#include "abut/curves.hpp"
#include "abut/io.hpp"
#include "abut/query_file.hpp"
#include "curved/task.hpp"
#include "harness/entrant.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

using CurvedKind = CurvedTask::Kind;
using NamedTasks = std::vector<std::pair<std::string, CurvedTask>>;

NamedTasks teapot_tasks() {
  const char* const data = std::getenv("ABUT_DATA");
  if (data == nullptr || *data == '\0') {
    std::fputs("the teapot is skipped: ABUT_DATA is not set\n", stderr);
    return {};
  }
  const Model teapot = read_model(std::filesystem::path(data) / "curved" / "teapot.bpt");
  NamedTasks tasks;
  const auto add = [&](CurvedKind kind, const char* name,
                       std::initializer_list<std::array<std::size_t, 2>> pairs) {
    for (const auto& pair : pairs) {
      CurvedTask task{kind};
      for (std::size_t side = 0; side < 2; ++side)
        for (std::size_t i = 0; i < 16; ++i)
          task.nets[side][i] = teapot.patches.at(pair[side]).points.at(i / 4).at(i % 4);
      tasks.emplace_back(fmt::format("teapot {}, patches {} and {}", name, pair[0], pair[1]), task);
    }
  };
  add(CurvedKind::patch_distance, "distance", {{24, 0}, {18, 4}, {20, 0}});
  add(CurvedKind::patch_curves, "curve",
      {{12, 5}, {13, 6}, {14, 9}, {15, 10}, {16, 4}, {17, 7}, {16, 8}, {17, 11}});
  return tasks;
}

std::array<Part, 2> curved_parts(const CurvedTask& task) {
  if (task.kind == CurvedKind::peg_distance) {
    return {Part{csg(CsgOp::subtract, {{box(block_size)}, {cylinder(hole_radius, peg_length)}})},
            Part{cylinder(peg_radius, peg_length),
                 Pose::from_rpy({task.shift, 0, 0}, {0, task.tilt, 0})}};
  }
  std::array<Part, 2> parts;
  for (std::size_t side = 0; side < 2; ++side) {
    NurbsPatch patch{3, 3, std::vector<std::vector<Vec3>>(4)};
    for (std::size_t i = 0; i < 16; ++i) patch.points[i / 4].push_back(task.nets[side][i]);
    parts[side].shape = nurbs(std::move(patch));
  }
  return parts;
}

// The value is NaN if abut could not vouch for it.
CurvedResult time_curved_task(const CurvedTask& task) {
  const std::array<Part, 2> parts = curved_parts(task);
  const Part &a = parts[0], &b = parts[1];
  double value = 0;
  const double seconds = time_round([&] {
    if (task.kind == CurvedKind::patch_curves) {
      const Curves found =
          intersection_curves(a.shape, a.pose, b.shape, b.pose, {curved_tolerance});
      value = found.proved ? 0 : NAN;
      for (const Curve& curve : found.curves) value += curve.length;
    } else {
      const Distance gap = distance(a.shape, a.pose, b.shape, b.pose, {curved_tolerance});
      value = gap.converged ? gap.distance : NAN;
    }
  });
  return {seconds, value};
}

void time_curved_cases(Report& report) {
  std::ifstream cases(ABUT_CASES "/curved.jsonl");
  std::vector<double> times;
  for (std::string line; std::getline(cases, line);) {
    times.push_back(least_time([&] {
      std::istringstream query(line);
      std::ostringstream answer;
      if (answer_queries(query, "curved.jsonl", answer).errors > 0)
        throw std::runtime_error(answer.str());
    }));
  }
  if (times.empty()) throw std::runtime_error("no cases in curved.jsonl");
  std::ranges::sort(times);
  report.add(
      {"The queries of curved.jsonl, with reading them and building their shapes",
       {"cases", "median, ms", "worst, ms"},
       {{static_cast<double>(times.size()), 1e3 * times[times.size() / 2], 1e3 * times.back()}}});
}

}  // namespace

void race_on_curved(const std::filesystem::path& programs, bool peers, Report& report) {
  NamedTasks tasks = teapot_tasks();
  tasks.emplace_back("peg, centred", CurvedTask{CurvedKind::peg_distance});
  tasks.emplace_back("peg, off centre",
                     CurvedTask{.kind = CurvedKind::peg_distance, .shift = 0.004});
  tasks.emplace_back("peg, tilted", CurvedTask{.kind = CurvedKind::peg_distance, .tilt = 0.01});
  std::optional<Worker> peer;
  if (peers && std::filesystem::exists(programs / "curved_occt"))
    peer.emplace(programs / "curved_occt", "");

  Table table{"Curved shapes at a tolerance of 1e-6",
              {"query", "abut, ms", "OpenCASCADE, ms", "times abut's", "answers differ by"}};
  std::vector<double> leads;
  for (const auto& [name, task] : tasks) {
    CurvedResult own{never, 0}, other{never, NAN};
    const auto keep_best = [](CurvedResult& best, CurvedResult next) {
      best = {std::min(best.seconds, next.seconds), next.value};
    };
    for (int round = 0; round < rounds; ++round) {
      keep_best(own, time_curved_task(task));
      if (!peer) continue;
      peer->send(task);
      keep_best(other, peer->receive<CurvedResult>());
    }
    // A curve that is within the tolerance of ours may differ by more in length.
    const double allowed = (task.kind == CurvedKind::patch_curves ? 10 : 1) * curved_tolerance;
    const double difference = std::abs(own.value - other.value);
    if (std::isnan(own.value) || (peer && !(difference <= allowed)))
      report.fail(fmt::format("{}: abut gives {}, OpenCASCADE {}", name, own.value, other.value));
    leads.push_back(other.seconds / own.seconds);
    table.rows.push_back({name, 1e3 * own.seconds, if_finite(1e3 * other.seconds),
                          if_finite(leads.back()), peer ? fmt::format("{:.0e}", difference) : "-"});
  }
  table.rows.push_back({"geometric mean", "", "", if_finite(geometric_mean(leads)), ""});
  report.add(table);
  time_curved_cases(report);
}

}  // namespace abut::bench
