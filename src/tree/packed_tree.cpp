#include "tree/packed_tree.hpp"

#include "tree/quad.hpp"

namespace abut::detail {
namespace {

struct BoxMiddle {
  std::array<float, 3> at;
  std::uint32_t index;
};

// Lomuto's partition, with no branch on the data.
template <class Goes>
std::size_t move_to_front(std::span<BoxMiddle> items, Goes goes) {
  std::size_t count = 0;
  for (BoxMiddle& item : items) {
    const bool forward = goes(item);
    std::swap(item, items[count]);
    count += forward ? 1 : 0;
  }
  return count;
}

// Puts the `count` lowest along an axis first.
void select_lowest(std::span<BoxMiddle> items, std::size_t count, int axis) {
  for (int rounds = 0; count > 0 && count < items.size(); ++rounds) {
    if (constexpr int unlucky = 40; rounds == unlucky) {
      std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(count), {},
                               [axis](const BoxMiddle& item) { return item.at[axis]; });
      return;
    }
    const auto sample = [&](std::size_t sixths) {
      return items[items.size() * sixths / 6].at[axis];
    };
    const float a = sample(1), b = sample(3), c = sample(5);
    const float pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
    std::size_t low = move_to_front(items, [=](const BoxMiddle& m) { return m.at[axis] < pivot; });
    if (low == 0) {
      low = move_to_front(items, [=](const BoxMiddle& m) { return m.at[axis] <= pivot; });
      if (low >= count) return;
    }
    items = count < low ? items.first(low) : items.subspan(low);
    count -= count < low ? 0 : low;
  }
}

// Orders the items so that each aligned run of a power of eight is compact.
void order_in_runs(std::span<BoxMiddle> items) {
  if (items.size() <= EightBoxes::width) return;
  Quad<float> lo = splat(FlatBox::endless), hi = -lo;
  for (const BoxMiddle& item : items) {
    const Quad<float> at{item.at[0], item.at[1], item.at[2], 0};
    lo = lane_min(lo, at);
    hi = lane_max(hi, at);
  }
  std::size_t run = EightBoxes::width;
  while (run * EightBoxes::width < items.size()) run *= EightBoxes::width;
  const std::size_t half = (items.size() + run - 1) / run / 2 * run;
  select_lowest(items, half, longest_axis({hi[0] - lo[0], hi[1] - lo[1], hi[2] - lo[2]}));
  order_in_runs(items.first(half));
  order_in_runs(items.subspan(half));
}

// Adds nodes that hold box_at(0) to box_at(count - 1).
template <class BoxAt>
void add_level(std::vector<EightBoxes>& nodes, std::size_t count, BoxAt box_at) {
  constexpr float none = std::numeric_limits<float>::quiet_NaN();
  for (std::size_t first = 0; first < count; first += EightBoxes::width) {
    EightBoxes node;
    for (int lane = 0; lane < EightBoxes::width; ++lane) {
      const auto [box, number] = first + lane < count
                                     ? box_at(first + lane)
                                     : NumberedBox{{{none, none, none}, {none, none, none}}, 0};
      for (int axis = 0; axis < 3; ++axis) {
        node.lo[axis][lane] = box.lo[axis];
        node.hi[axis][lane] = box.hi[axis];
      }
      node.number[lane] = number;
    }
    nodes.push_back(node);
  }
}

}  // namespace

// The first lane is never spare, and std::min and std::max keep it over a NaN.
FlatBox bound_of(const EightBoxes& boxes) {
  FlatBox all = boxes[0];
  for (int axis = 0; axis < 3; ++axis) {
    for (int lane = 1; lane < EightBoxes::width; ++lane) {
      all.lo[axis] = std::min(all.lo[axis], boxes.lo[axis][lane]);
      all.hi[axis] = std::max(all.hi[axis], boxes.hi[axis][lane]);
    }
  }
  return all;
}

void PackedTree::build(std::span<const NumberedBox> boxes) {
  std::vector<BoxMiddle> items(boxes.size());
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    const FlatBox& box = boxes[i].box;
    items[i] = {{box.middle(0), box.middle(1), box.middle(2)}, i};
  }
  order_in_runs(items);
  nodes_.clear();
  add_level(nodes_, items.size(), [&](std::size_t i) { return boxes[items[i].index]; });
  leaf_count_ = static_cast<std::uint32_t>(nodes_.size());
  for (std::size_t first = 0; nodes_.size() - first > 1;) {
    const std::size_t count = nodes_.size() - first;
    add_level(nodes_, count, [&](std::size_t i) {
      return NumberedBox{bound_of(nodes_[first + i]), static_cast<std::uint32_t>(first + i)};
    });
    first += count;
  }
}

}  // namespace abut::detail
