#pragma once

#include <mutex>

#include "tree/packed_tree.hpp"
#include "world/bodies.hpp"

namespace abut::detail {

/// Finds the bodies near a shape or a ray. It has a tree of them as they once were, and looks at
/// those that have changed one by one, until that has cost as much as a new tree would.
class Locator {
 public:
  Locator() = default;
  Locator(const Locator& /*other*/) {}  // A copy builds its own tree.
  Locator& operator=(const Locator&) = delete;

  /// Not while a search runs.
  void note_change(std::uint32_t slot) {
    if (!view_) return;
    view_->changes.note(slot);
  }

  /// Calls visit(slot) for each body whose bound(box) is finite and at most the limit. Each call
  /// returns the new limit. Threads may search together.
  template <class Bound, class Visit>
  void search(const Bodies& bodies, double limit, Bound bound, Visit visit) const {
    const std::shared_ptr<const View> view = view_of(bodies);
    const auto tree_bound = [&](const FlatBox& box) { return bound(view->in_world(box)); };
    view->tree.visit_nearest(limit, tree_bound, [&](std::uint32_t slot) {
      return limit = view->changes.has(slot) ? limit : visit(slot);
    });
    for (const std::uint32_t slot : view->changes.slots()) {
      const std::optional<Aabb> box = loose_bounds(bodies[slot].shape, bodies[slot].pose, 0);
      const double least = box ? bound(*box) : infinity;
      if (least <= limit && least < infinity) limit = visit(slot);
    }
  }

 private:
  struct View {
    // The boxes are padded by far more than this sum rounds.
    Aabb in_world(const FlatBox& box) const {
      return {Vec3{box.lo[0], box.lo[1], box.lo[2]} + anchor,
              Vec3{box.hi[0], box.hi[1], box.hi[2]} + anchor};
    }

    PackedTree tree;
    Vec3 anchor;
    ChangeList changes;
  };

  std::shared_ptr<const View> view_of(const Bodies& bodies) const;

  mutable std::mutex mutex_;
  mutable std::shared_ptr<View> view_;
  mutable std::size_t looked_at_ = 0;  // Changed bodies, summed over the searches on this view.
};

}  // namespace abut::detail
