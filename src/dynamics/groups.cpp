#include "dynamics/groups.hpp"

#include "math/disjoint_sets.hpp"

namespace abut::detail::rigid {

void Groups::form(std::span<const Solid> solids, std::span<const Motion> motions,
                  std::span<const Hinge> hinges, Neighbours& neighbours,
                  const ChangeList& disturbed) {
  DisjointSets sets(solids.size());
  const auto mobile_end = [&](const auto& tie) {
    return solids[tie.b].is_dynamic() ? tie.b : tie.a;
  };
  const auto join = [&](const auto& tie) {
    if (solids[tie.a].is_dynamic() && solids[tie.b].is_dynamic()) sets.join(tie.a, tie.b);
  };
  for (const Neighbours::Pair& pair : neighbours.pairs()) join(neighbours.touch(pair));
  std::ranges::for_each(hinges, join);

  groups_.clear();
  of_body_.assign(solids.size(), none);
  const auto enrol = [&](const auto& tie) -> Group& {
    const std::uint32_t root = sets.first_of(mobile_end(tie));
    if (of_body_[root] == none) {
      of_body_[root] = static_cast<std::uint32_t>(groups_.size());
      groups_.emplace_back();
    }
    Group& group = groups_[of_body_[root]];
    for (const std::uint32_t slot : {tie.a, tie.b}) {
      const Solid& solid = solids[slot];
      if (solid.is_dynamic()) of_body_[slot] = of_body_[root];
      group.is_awake = group.is_awake || (solid.is_dynamic() ? !solid.asleep
                                                             : motions[slot].velocity != Twist{} ||
                                                                   disturbed.has(slot));
    }
    return group;
  };
  for (const Neighbours::Pair& pair : neighbours.pairs()) {
    Group& group = enrol(neighbours.touch(pair));
    ++group.touches_end;
    group.is_fresh = group.is_fresh || pair.fresh;
  }
  for (const Hinge& hinge : hinges) ++enrol(hinge).hinges_end;

  // Each count becomes the group's start, and filling it moves that to its end.
  std::uint32_t touches = 0, joints = 0;
  for (Group& group : groups_) {
    touches += std::exchange(group.touches_end, touches);
    joints += std::exchange(group.hinges_end, joints);
  }
  touches_.resize(touches);
  hinges_.resize(joints);
  for (const Neighbours::Pair& pair : neighbours.pairs()) {
    Touch& touch = neighbours.touch(pair);
    touches_[groups_[of_body_[mobile_end(touch)]].touches_end++] = &touch;
  }
  for (std::uint32_t i = 0; i < hinges.size(); ++i)
    hinges_[groups_[of_body_[mobile_end(hinges[i])]].hinges_end++] = i;
}

}  // namespace abut::detail::rigid
