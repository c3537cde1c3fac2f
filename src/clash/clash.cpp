#include "abut/clash.hpp"

#include <numeric>
#include <tuple>

#include "clash/depth.hpp"
#include "math/parallel.hpp"
#include "math/require.hpp"

namespace abut {
namespace {

using detail::Furthest;
using detail::PosedMesh;
using detail::Region;

double default_tolerance(std::span<const Aabb> boxes) {
  Aabb all = detail::empty_box;
  double smallest = detail::infinity;
  for (const Aabb& box : boxes) {
    if (box.lo.x > box.hi.x || box.lo == box.hi) continue;
    all = detail::including(detail::including(all, box.lo), box.hi);
    smallest = std::min(smallest, detail::length(box.hi - box.lo));
  }
  // Single-precision files place a point to about 1e-7 of the assembly's size.
  return std::isinf(smallest) ? 0
                              : std::min(1e-6 * detail::length(all.hi - all.lo), 1e-3 * smallest);
}

// Sweeps the boxes along x.
std::vector<std::array<std::size_t, 2>> pairs_in_range(std::span<const Aabb> boxes, double range) {
  std::vector<std::size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return boxes[i].lo.x; });
  std::vector<std::array<std::size_t, 2>> pairs;
  for (auto first = order.begin(); first != order.end(); ++first) {
    const Aabb reach = detail::widened(boxes[*first], range);
    for (auto second = first + 1; second != order.end() && boxes[*second].lo.x <= reach.hi.x;
         ++second) {
      if (detail::overlap(reach, boxes[*second])) {
        pairs.push_back({std::min(*first, *second), std::max(*first, *second)});
      }
    }
  }
  return pairs;
}

// Sorts out a pair whose distance is within the tolerance.
void classify_contact(const std::array<PosedMesh, 2>& part, const std::array<Aabb, 2>& box,
                      double tolerance, Clash& clash) {
  const auto stays_near = [&](int i, Region region) {
    return detail::holds(detail::widened(box[1 - i], tolerance), box[i]) &&
           furthest_point(part[i], part[1 - i], {region, tolerance, tolerance}).distance <=
               tolerance;
  };
  if (detail::holds(detail::widened(box[0], tolerance), box[1]) &&
      stays_near(0, Region::anywhere) && stays_near(1, Region::anywhere)) {
    clash.kind = ClashClass::duplicate;
    return;
  }
  if (clash.distance > 0) return;

  const detail::FurthestOptions inward{Region::inside, tolerance / 16, detail::infinity};
  const std::array depth{furthest_point(part[0], part[1], inward),
                         furthest_point(part[1], part[0], inward)};
  const int deeper = depth[1].distance > depth[0].distance ? 1 : 0;
  clash.depth = depth[deeper].distance;
  if (clash.depth > tolerance) {
    const bool contained =
        depth[1 - deeper].distance <= tolerance && stays_near(deeper, Region::outside);
    clash.kind = contained ? ClashClass::contained : ClashClass::interfering;
    clash.point = depth[deeper].point;
  } else if (const Furthest cut = deepest_cut(part[0], part[1]); cut.distance > tolerance) {
    clash.kind = ClashClass::interfering;
    clash.point = cut.point;
  }
}

}  // namespace

std::string_view to_string(ClashClass kind) {
  constexpr std::array names{"duplicate", "contained", "interfering", "touching", "close"};
  return names.at(static_cast<std::size_t>(kind));
}

ClashReport find_clashes(std::span<const Part> parts, const ClashOptions& options) {
  detail::require_length(options.clearance, "clearance");
  detail::require_length(options.tolerance, "tolerance");
  detail::require_threads(options.threads);
  std::vector<Aabb> boxes;
  boxes.reserve(parts.size());
  for (const Part& part : parts) boxes.push_back(part.shape.bounds(part.pose));
  ClashReport report{options.tolerance ? *options.tolerance : default_tolerance(boxes)};
  const double tolerance = report.tolerance, range = std::max(options.clearance, tolerance);

  const auto check = [&](std::size_t i, std::size_t j) -> std::optional<Clash> {
    const Part &a = parts[i], &b = parts[j];
    if (!within(a.shape, a.pose, b.shape, b.pose, range)) return std::nullopt;
    const Distance gap = distance(a.shape, a.pose, b.shape, b.pose);
    Clash clash{i, j, ClashClass::touching, gap.distance, 0, (gap.point_a + gap.point_b) / 2};
    if (gap.lower > tolerance) {
      clash.kind = ClashClass::close;
      return gap.distance < options.clearance ? std::optional(clash) : std::nullopt;
    }
    classify_contact({PosedMesh{*detail::mesh_of(a.shape), a.pose},
                      PosedMesh{*detail::mesh_of(b.shape), b.pose}},
                     {boxes[i], boxes[j]}, tolerance, clash);
    return clash;
  };
  const std::vector<std::array<std::size_t, 2>> pairs = pairs_in_range(boxes, range);
  std::vector<std::optional<Clash>> found(pairs.size());
  detail::with_threads(options.threads, [&] {
    detail::parallel_for(pairs.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) found[k] = check(pairs[k][0], pairs[k][1]);
    });
  });
  for (const std::optional<Clash>& clash : found) {
    if (clash) report.clashes.push_back(*clash);
  }
  std::ranges::sort(report.clashes, {}, [](const Clash& c) {
    return std::tuple(c.kind, -c.depth, c.distance, c.a, c.b);
  });
  return report;
}

}  // namespace abut
