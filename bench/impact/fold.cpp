#include <fmt/core.h>

#include <numbers>

#include "abut/motion.hpp"
#include "harness/timing.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

constexpr double degree = std::numbers::pi / 180;

// The unit square, bent back over itself by `angle` round a cylinder. The crease is askew, so that
// the flap's edges don't land along those below.
MeshData folded_sheet(std::uint32_t cuts, double angle) {
  constexpr double bend = 0.15, skew = 10 * degree;
  const Vec3 along{std::cos(skew), std::sin(skew), 0}, up{0, 0, 1};
  const double radius = bend / angle;
  MeshData sheet;
  for (std::uint32_t i = 0; i <= cuts; ++i) {
    for (std::uint32_t j = 0; j <= cuts; ++j) {
      const Vec3 flat{1.0 * i / cuts - 0.5, 1.0 * j / cuts - 0.5, 0};
      const double past = std::max(0.0, dot(flat, along)), curved = std::min(past, bend);
      const double cosine = std::cos(curved / radius), sine = std::sin(curved / radius);
      sheet.vertices.push_back(flat + along * (radius * sine + (past - curved) * cosine - past) +
                               up * (radius * (1 - cosine) + (past - curved) * sine));
      if (i == cuts || j == cuts) continue;
      const std::uint32_t here = i * (cuts + 1) + j, next = here + cuts + 1;
      sheet.triangles.push_back({here, next, next + 1});
      sheet.triangles.push_back({here, next + 1, here + 1});
    }
  }
  return sheet;
}

// By the wall clock. Work that takes seconds is steady enough without further rounds.
template <class Work>
double fold_seconds(Work work) {
  const double first = time_round(work, wall_seconds);
  return first > 1 ? first : std::min(first, least_time(work, wall_seconds));
}

// The exact static test must find the sheet clear just before the impact, and crossed just after.
bool brackets_first_crossing(const MeshData& start, const MeshData& end, double time) {
  const auto crossed = [&](double t) {
    std::vector<Vec3> vertices = start.vertices;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      vertices[i] = vertices[i] + (end.vertices[i] - vertices[i]) * t;
    }
    const Shape sheet = mesh(std::move(vertices), start.triangles);
    return !self_intersection(sheet, {}, {.segments = false}).triangle_pairs.empty();
  };
  return !crossed(time - 1e-9) && crossed(time + 1e-6);
}

}  // namespace

void time_folding_sheet(Report& report) {
  Table impacts{"A folding sheet against itself",
                {"triangles", "threads", "first, ms", "first, ns a triangle", "impacts", "all, ms",
                 "all, ns a triangle"}};
  Table refits{"Moving a sheet's vertices, in ns a triangle",
               {"triangles", "with_vertices", "mesh", "gain"}};
  for (const std::uint32_t cuts : {71U, 224U, 707U}) {
    const MeshData start = folded_sheet(cuts, 170 * degree), end = folded_sheet(cuts, 225 * degree);
    const auto triangles = static_cast<double>(start.triangles.size());
    fmt::print(stderr, "a sheet of {} triangles\n", triangles);
    const Shape sheet = mesh(start.vertices, start.triangles, {.threads = 1});
    const Sweep fold{.shape = sheet, .end_shape = sheet.with_vertices(end.vertices)};
    const std::optional<Impact> first = time_of_self_impact(fold);
    if (!first || !brackets_first_crossing(start, end, first->time)) {
      report.fail(fmt::format("the first impact of a sheet of {} triangles is wrong", triangles));
    }
    for (const int threads : {1, 2}) {
      std::size_t count = 0;
      const double one = fold_seconds([&] { time_of_self_impact(fold, {.threads = threads}); });
      const double all =
          fold_seconds([&] { count = all_self_impacts(fold, {.threads = threads}).size(); });
      impacts.rows.push_back({triangles, 1.0 * threads, one * 1e3, one / triangles * 1e9,
                              static_cast<double>(count), all * 1e3, all / triangles * 1e9});
    }
    const double refit = fold_seconds([&] { sheet.with_vertices(end.vertices); });
    const double build = fold_seconds([&] { mesh(end.vertices, end.triangles, {.threads = 1}); });
    refits.rows.push_back(
        {triangles, refit / triangles * 1e9, build / triangles * 1e9, build / refit});
  }
  report.add(impacts);
  report.add(refits);
}

}  // namespace abut::bench
