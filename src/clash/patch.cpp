#include "clash/patch.hpp"

#include <optional>
#include <utility>

namespace abut::detail {
namespace {

using Trace = std::array<Vec3, 2>;

Vec3 level_point(Vec3 from, Vec3 to, double from_height, double to_height) {
  return from + (to - from) * (from_height / (from_height - to_height));
}

// Where a triangle meets a plane, if that is a segment.
std::optional<Trace> trace_on(const Knife& plane, const Corners& triangle, double snap) {
  std::array<double, 3> heights{};
  for (int i = 0; i < 3; ++i) {
    const double height = plane.height(triangle[i]);
    heights[i] = std::abs(height) <= snap ? 0 : height;
  }
  Corners ends;
  int count = 0;
  for (int i = 0; i < 3; ++i) {
    const double here = heights[i], there = heights[next(i)];
    if (here == 0) {
      ends[count++] = triangle[i] - plane.normal * plane.height(triangle[i]);
    } else if (there != 0 && (here < 0) != (there < 0)) {
      ends[count++] = level_point(triangle[i], triangle[next(i)], here, there);
    }
  }
  return count == 2 ? std::optional(Trace{ends[0], ends[1]}) : std::nullopt;
}

// Keeps what is below the knife, and drops a trace that only runs along it.
std::vector<Trace> traces_below(std::span<const Trace> traces, const Knife& knife, double slack) {
  std::vector<Trace> kept;
  for (const auto& [from, to] : traces) {
    const double start = knife.height(from), end = knife.height(to);
    if (std::min(start, end) >= -slack) continue;
    kept.push_back({start > 0 ? level_point(from, to, start, end) : from,
                    end > 0 ? level_point(from, to, start, end) : to});
  }
  return kept;
}

}  // namespace

Patch cut_off(Patch& patch, const Knife& knife, double slack) {
  const auto height = [&](Vec3 corner) {
    const double exact = knife.height(corner);
    return std::abs(exact) <= slack ? 0 : exact;
  };
  if (std::ranges::none_of(patch, [&](Vec3 corner) { return height(corner) > 0; })) return {};
  if (std::ranges::none_of(patch, [&](Vec3 corner) { return height(corner) < 0; })) {
    return std::exchange(patch, {});
  }
  Patch above, below;
  above.reserve(patch.size() + 1);
  below.reserve(patch.size() + 1);
  Vec3 from = patch.back();
  for (const Vec3& to : patch) {
    const double start = height(from), end = height(to);
    if (start != 0 && end != 0 && (start < 0) != (end < 0)) {
      above.push_back(level_point(from, to, start, end));
      below.push_back(above.back());
    }
    if (end >= 0) above.push_back(to);
    if (end <= 0) below.push_back(to);
    from = to;
  }
  patch = std::move(below);
  return above;
}

std::array<Knife, 3> side_knives(const Corners& triangle, Vec3 normal) {
  const auto side = [&](int i) {
    return Knife{triangle[i], unit(cross(triangle[next(i)] - triangle[i], normal))};
  };
  return {side(0), side(1), side(2)};
}

// A binary space partition by the traces of the others.
std::vector<Patch> carve(const Corners& triangle, Vec3 normal, std::span<const Corners> others,
                         double snap, double slack) {
  std::vector<Trace> all;
  for (const Corners& other : others) {
    if (const auto trace = trace_on({triangle[0], normal}, other, snap)) all.push_back(*trace);
  }
  for (const Knife& side : side_knives(triangle, normal)) all = traces_below(all, side, slack);

  std::vector<Patch> patches;
  std::vector<std::pair<Patch, std::vector<Trace>>> waiting;
  waiting.emplace_back(Patch(triangle.begin(), triangle.end()), std::move(all));
  while (!waiting.empty()) {
    auto [patch, traces] = std::move(waiting.back());
    waiting.pop_back();
    while (!traces.empty() && !patch.empty()) {
      // Traces come in runs along a curve, which the middle one halves.
      const auto middle = traces.begin() + std::ssize(traces) / 2;
      const auto [from, to] = *middle;
      traces.erase(middle);
      const Vec3 across = cross(to - from, normal);
      if (max_norm(across) <= slack) continue;
      const Knife knife{from, unit(across)};
      if (Patch above = cut_off(patch, knife, slack); !above.empty()) {
        waiting.emplace_back(std::move(above), traces_below(traces, {from, -knife.normal}, slack));
      }
      traces = traces_below(traces, knife, slack);
    }
    if (!patch.empty()) patches.push_back(std::move(patch));
  }
  return patches;
}

}  // namespace abut::detail
