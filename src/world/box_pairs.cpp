#include "world/box_pairs.hpp"

#include "world/box_index.hpp"

namespace abut::detail {

std::vector<std::array<std::uint32_t, 2>> pairs_in_range(std::span<const Aabb> boxes,
                                                         double range) {
  std::array<std::vector<double>, 3> corners;
  for (const Aabb& box : boxes) {
    for (int axis = 0; axis < 3 && is_bounded(box); ++axis)
      corners[axis].push_back(component(box.lo, axis));
  }
  const auto median = [](std::vector<double>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.empty() ? 0 : *middle;
  };
  const Vec3 anchor{median(corners[0]), median(corners[1]), median(corners[2])};
  std::vector<NumberedBox> flat;
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    const Aabb reach = widened(boxes[i], range);
    if (boxes[i].lo.x <= boxes[i].hi.x)
      flat.push_back({FlatBox::around({boxes[i].lo, reach.hi}, anchor), i});
  }
  NumberPairs found;
  BoxIndex(Broadphase::automatic).find_pairs(flat, found);
  std::vector<std::array<std::uint32_t, 2>> pairs;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [a, b] = found[i];
    const Aabb &first = boxes[a], &second = boxes[b];
    if (overlap({first.lo, widened(first, range).hi}, {second.lo, widened(second, range).hi}))
      pairs.push_back({std::min(a, b), std::max(a, b)});
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace abut::detail
