#include "abut/clash.hpp"

#include <mutex>
#include <tuple>

#include "clash/pair_check.hpp"
#include "clash/repeats.hpp"
#include "math/parallel.hpp"
#include "math/require.hpp"
#include "world/box_pairs.hpp"

namespace abut {
namespace {

Aabb around_bounded(std::span<const Aabb> boxes) {
  Aabb all = detail::empty_box;
  for (const Aabb& box : boxes) {
    if (detail::is_bounded(box)) all = detail::joined(all, box);
  }
  return all;
}

double default_tolerance(std::span<const Aabb> boxes, const Aabb& all) {
  double smallest = detail::infinity;
  for (const Aabb& box : boxes) {
    if (detail::is_bounded(box) && box.lo != box.hi)
      smallest = std::min(smallest, detail::length(box.hi - box.lo));
  }
  // Single-precision files place a point to about 1e-7 of the assembly's size.
  return std::isinf(smallest) ? 0
                              : std::min(1e-6 * detail::length(all.hi - all.lo), 1e-3 * smallest);
}

// An assembly repeats its joints as it does its parts, so each kind of joint is checked once.
std::vector<Clash> check_pairs(const detail::ClashJob& job,
                               std::span<const std::array<std::uint32_t, 2>> pairs,
                               const ClashOptions& options) {
  const std::vector<std::size_t> first = detail::first_alike(job, pairs);
  std::vector<std::size_t> copies(pairs.size());
  for (const std::size_t k : first) ++copies[k];
  std::vector<std::optional<Clash>> found(pairs.size());
  std::mutex reporting;
  std::size_t done = 0;
  if (options.on_progress) options.on_progress(0, pairs.size());
  detail::parallel_for(pairs.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      if (first[k] != k) continue;
      found[k] = detail::check_pair(job, pairs[k][0], pairs[k][1]);
      if (!options.on_progress) continue;
      const std::lock_guard lock(reporting);
      options.on_progress(done += copies[k], pairs.size());
    }
  });
  std::vector<Clash> clashes;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    if (!found[first[k]]) continue;
    Clash& clash = clashes.emplace_back(*found[first[k]]);
    if (first[k] == k) continue;
    const Vec3 point_in_a = job.parts[clash.a].pose.inverse().apply(clash.point);
    clash.a = pairs[k][0];
    clash.b = pairs[k][1];
    clash.point = job.parts[clash.a].pose.apply(point_in_a);
  }
  return clashes;
}

ClashReport check_assembly(std::span<const Part> parts, const ClashOptions& options) {
  std::vector<Aabb> boxes(parts.size());
  detail::parallel_for(parts.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) boxes[i] = parts[i].shape.bounds(parts[i].pose);
  });
  const Aabb all = around_bounded(boxes);
  // Each of two mating surfaces may be off by the sag.
  ClashReport report{
      options.tolerance.value_or(std::max(default_tolerance(boxes, all), 2 * options.sag))};
  const double range = std::max(options.clearance, report.tolerance);
  std::vector<std::array<std::uint32_t, 2>> pairs = detail::pairs_in_range(boxes, range);
  if (options.filter)
    std::erase_if(pairs, [&](const auto& pair) { return !options.filter(pair[0], pair[1]); });
  const detail::Facets facets(
      parts, detail::is_bounded(all) ? detail::widened(all, range) : TessellateOptions().region);
  report.clashes =
      check_pairs({parts, boxes, facets, options.clearance, report.tolerance}, pairs, options);
  std::ranges::sort(report.clashes, {}, [](const Clash& c) {
    return std::tuple(c.kind, -c.depth, c.distance, c.a, c.b);
  });
  return report;
}

}  // namespace

std::string_view to_string(ClashClass kind) {
  constexpr std::array names{"duplicate", "contained", "interfering", "touching", "close"};
  return names.at(static_cast<std::size_t>(kind));
}

ClashReport find_clashes(std::span<const Part> parts, const ClashOptions& options) {
  detail::require_length(options.clearance, "clearance");
  detail::require_length(options.tolerance, "tolerance");
  detail::require_length(options.sag, "sag");
  detail::require_threads(options.threads);
  ClashReport report;
  detail::with_threads(options.threads, [&] { report = check_assembly(parts, options); });
  return report;
}

}  // namespace abut
