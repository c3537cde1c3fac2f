#include "abut/clash.hpp"

#include <numeric>
#include <tuple>

#include "clash/classify.hpp"
#include "math/parallel.hpp"
#include "math/require.hpp"

namespace abut {
namespace {

using detail::PosedMesh;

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

// Depths are searched on triangles, so other shapes are tessellated.
std::vector<Part> as_meshes(std::span<const Part> parts, const ClashOptions& options) {
  Aabb region = detail::empty_box;
  for (const Part& part : parts) {
    const Aabb box = part.shape.bounds(part.pose);
    if (detail::is_bounded(box)) region = detail::joined(region, box);
  }
  region = detail::is_bounded(region) ? detail::widened(region, options.clearance)
                                      : TessellateOptions().region;
  std::vector<Part> meshes(parts.begin(), parts.end());
  for (Part& part : meshes) {
    if (detail::mesh_of(part.shape) != nullptr) continue;
    const Pose back = part.pose.inverse();
    MeshData data = tessellate(
        part.shape, {.region = moved_box(region, detail::rotation_of(back), back.xyz())});
    const bool solid = is_closed(data.vertices, data.triangles);
    part.shape =
        mesh(std::move(data.vertices), std::move(data.triangles), {solid, options.threads});
  }
  return meshes;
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

}  // namespace

std::string_view to_string(ClashClass kind) {
  constexpr std::array names{"duplicate", "contained", "interfering", "touching", "close"};
  return names.at(static_cast<std::size_t>(kind));
}

ClashReport find_clashes(std::span<const Part> parts, const ClashOptions& options) {
  detail::require_length(options.clearance, "clearance");
  detail::require_length(options.tolerance, "tolerance");
  detail::require_threads(options.threads);
  const std::vector<Part> meshes = as_meshes(parts, options);
  std::vector<Aabb> boxes;
  boxes.reserve(meshes.size());
  for (const Part& part : meshes) boxes.push_back(part.shape.bounds(part.pose));
  ClashReport report{options.tolerance ? *options.tolerance : default_tolerance(boxes)};
  const double tolerance = report.tolerance, range = std::max(options.clearance, tolerance);

  const auto check = [&](std::size_t i, std::size_t j) -> std::optional<Clash> {
    const Part &a = meshes[i], &b = meshes[j];
    if (!within(a.shape, a.pose, b.shape, b.pose, range)) return std::nullopt;
    const Distance gap = distance(a.shape, a.pose, b.shape, b.pose);
    Clash clash{i, j, ClashClass::touching, gap.distance, 0, (gap.point_a + gap.point_b) / 2};
    if (gap.lower > tolerance) {
      clash.kind = ClashClass::close;
      return gap.distance < options.clearance ? std::optional(clash) : std::nullopt;
    }
    detail::classify({PosedMesh{*detail::mesh_of(a.shape), a.pose},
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
