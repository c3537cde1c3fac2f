#pragma once

#include <span>
#include <utility>

#include "tree/flat_box.hpp"

namespace abut::detail {

/// A tree of aligned boxes with eight children a node, all full but the last of each level. It is
/// cut at medians, so its depth doesn't depend on how the boxes lie.
class PackedTree {
 public:
  void build(std::span<const NumberedBox> boxes);

  /// The leaves come first, and hold the boxes. The root comes last. There may be no nodes.
  std::span<const EightBoxes> nodes() const { return nodes_; }
  std::uint32_t leaf_count() const { return leaf_count_; }

  /// The most nodes that wait in a depth-first walk: seven for each of ten levels, and a row.
  static constexpr int most_waiting = 96;

  /// Calls visit(number) for each box whose bound(box) is finite and at most the limit, nearer
  /// ones first. Each call returns the new limit.
  template <class Bound, class Visit>
  void visit_nearest(double limit, Bound bound, Visit visit) const {
    if (!nodes_.empty()) open(static_cast<std::uint32_t>(nodes_.size() - 1), limit, bound, visit);
  }

 private:
  template <class Bound, class Visit>
  void open(std::uint32_t index, double& limit, Bound& bound, Visit& visit) const {
    const EightBoxes& node = nodes_[index];
    std::array<std::pair<double, std::uint32_t>, EightBoxes::width> near;
    int count = 0;
    for (int lane = 0; lane < EightBoxes::width && !std::isnan(node.lo[0][lane]); ++lane) {
      const double least = bound(node[lane]);
      if (least > limit || least == infinity) continue;
      int at = count++;
      for (; at > 0 && near[at - 1].first > least; --at) near[at] = near[at - 1];
      near[at] = {least, node.number[lane]};
    }
    for (int i = 0; i < count && near[i].first <= limit; ++i) {
      if (index < leaf_count_) {
        limit = visit(near[i].second);
      } else {
        open(near[i].second, limit, bound, visit);
      }
    }
  }

  std::vector<EightBoxes> nodes_;
  std::uint32_t leaf_count_ = 0;
};

/// The box around all eight.
FlatBox bound_of(const EightBoxes& boxes);

}  // namespace abut::detail
