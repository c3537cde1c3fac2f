#include "world/locator.hpp"

namespace abut::detail {

std::shared_ptr<const Locator::View> Locator::view_of(const Bodies& bodies) const {
  const std::lock_guard lock(mutex_);
  // Putting a body in a tree takes about as long as looking at it this many times.
  constexpr std::size_t looks_a_build = 4;
  if (view_) looked_at_ += view_->changes.slots().size();
  if (view_ && looked_at_ <= looks_a_build * bodies.slot_count()) return view_;
  auto view = std::make_shared<View>();
  view->anchor = bodies.anchor({});
  std::vector<NumberedBox> boxes;
  boxes.reserve(bodies.size());
  for (std::uint32_t slot = 0; slot < bodies.slot_count(); ++slot) {
    if (const std::optional<Aabb> box = loose_bounds(bodies[slot].shape, bodies[slot].pose, 0))
      boxes.push_back({FlatBox::around(*box, view->anchor), slot});
  }
  view->tree.build(boxes);
  looked_at_ = 0;
  return view_ = std::move(view);
}

}  // namespace abut::detail
