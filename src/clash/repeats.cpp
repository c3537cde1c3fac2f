#include "clash/repeats.hpp"

#include <numeric>

namespace abut::detail {

std::vector<std::size_t> first_alike(const ClashJob& job,
                                     std::span<const std::array<std::uint32_t, 2>> pairs) {
  std::vector<std::size_t> first(pairs.size());
  std::iota(first.begin(), first.end(), 0);
  double reach = 0;
  for (const Aabb& box : job.boxes) {
    if (is_bounded(box)) reach = std::max({reach, max_norm(box.lo), max_norm(box.hi)});
  }
  // Far above the rounding error of a relative pose, so that few equal ones fall either side of a
  // step.
  const double step = std::min(1e-13 * reach, 1e-4 * job.tolerance);
  if (step < least_size) return first;
  // The two shapes, and the pose of b in a as whole numbers of steps.
  using Key = std::array<double, 14>;
  std::vector<std::pair<Key, std::size_t>> keyed;
  keyed.reserve(pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [i, j] = pairs[k];
    if (!is_bounded(job.boxes[i]) || !is_bounded(job.boxes[j])) continue;
    const Aabb& own = Access::geometry(job.parts[j].shape)->own_bounds();
    const double lever = std::max(max_norm(own.lo), max_norm(own.hi));
    const Pose b_in_a = job.parts[i].pose.inverse() * job.parts[j].pose;
    const std::array<double, 9> turn = b_in_a.matrix();
    Key key{1.0 * job.facets.shape_number(i), 1.0 * job.facets.shape_number(j)};
    for (int n = 0; n < 3; ++n) key[2 + n] = std::round(component(b_in_a.xyz(), n) / step);
    for (int n = 0; n < 9; ++n) key[5 + n] = std::round(turn[n] * lever / step);
    keyed.emplace_back(key, k);
  }
  std::ranges::sort(keyed);
  for (std::size_t k = 1; k < keyed.size(); ++k) {
    if (keyed[k].first == keyed[k - 1].first) first[keyed[k].second] = first[keyed[k - 1].second];
  }
  return first;
}

}  // namespace abut::detail
