#include "clash/repeats.hpp"

#include <numeric>

namespace abut::detail {

std::vector<std::size_t> first_alike(const ClashJob& job,
                                     std::span<const std::array<std::uint32_t, 2>> pairs) {
  std::vector<std::size_t> first(pairs.size());
  std::iota(first.begin(), first.end(), 0);
  // The two shapes, the step, and the pose of b in a as whole numbers of that step.
  using Key = std::array<double, 15>;
  std::vector<std::pair<Key, std::size_t>> keyed;
  keyed.reserve(pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [i, j] = pairs[k];
    const Aabb both = joined(job.boxes[i], job.boxes[j]);
    const double size =
        std::min(0x1p-42 * std::max(max_norm(both.lo), max_norm(both.hi)), 0x1p-13 * job.tolerance);
    if (!is_bounded(both) || size < least_size) continue;
    const double step = std::ldexp(1.0, std::ilogb(size));
    const Aabb& own = Access::geometry(job.parts[j].shape)->own_bounds();
    const double lever = std::max(max_norm(own.lo), max_norm(own.hi));
    const Pose b_in_a = job.parts[i].pose.inverse() * job.parts[j].pose;
    const std::array<double, 9> turn = b_in_a.matrix();
    Key key{1.0 * job.facets.shape_number(i), 1.0 * job.facets.shape_number(j), step};
    for (int n = 0; n < 3; ++n) key[3 + n] = std::round(component(b_in_a.xyz(), n) / step);
    for (int n = 0; n < 9; ++n) key[6 + n] = std::round(turn[n] * lever / step);
    keyed.emplace_back(key, k);
  }
  std::ranges::sort(keyed);
  for (std::size_t k = 1; k < keyed.size(); ++k) {
    if (keyed[k].first == keyed[k - 1].first) first[keyed[k].second] = first[keyed[k - 1].second];
  }
  return first;
}

}  // namespace abut::detail
