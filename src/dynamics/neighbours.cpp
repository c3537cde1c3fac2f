#include "dynamics/neighbours.hpp"

#include "shape/halfspace.hpp"

namespace abut::detail::rigid {

void Neighbours::add(std::uint32_t slot) {
  if (slot < balls_.size()) return;
  balls_.resize(slot + 1);
  regions_.resize(slot + 1);
}

Aabb Neighbours::snug_box(const Solid& solid, const Frame& frame, Leash leash, double skin) {
  if (solid.reach == infinity)
    return leash.swing > 0 ? all_space
                           : *loose_bounds(solid.shape, solid.pose_at(frame), leash.travel);
  const Mat3 rotation = frame.axes * solid.principal;
  const Aabb box = widened(moved_box(Access::geometry(solid.shape)->own_bounds(), rotation,
                                     frame.at - rotation * solid.mass.centre),
                           leash.travel + leash.swing + skin);
  const Aabb ball = widened({frame.at, frame.at}, solid.reach + leash.travel + skin);
  return {highest(box.lo, ball.lo), lowest(box.hi, ball.hi)};
}

void Neighbours::remove(std::uint32_t slot) {
  balls_[slot] = {};
  regions_[slot] = {};
  broad_.remove(slot);
  cramped_ = true;
}

// An update costs much the same however many boxes change, so all that have used a part of their
// room get new ones with those that must.
void Neighbours::update_broad_phase() {
  for (std::uint32_t slot = 0; slot < regions_.size(); ++slot) {
    Region& region = regions_[slot];
    if (balls_[slot].radius < 0 || holds(region.roomy, widened(region.box, 0.8 * region.room)))
      continue;
    region.roomy = widened(region.box, region.room);
    broad_.set(slot, FlatBox::around(region.roomy, {}));
  }
  broad_.update();
  cramped_ = false;
}

bool Neighbours::clears_floor(std::uint32_t floor, const Solid& solid, const Frame& frame,
                              std::uint32_t other) const {
  if (solid.reach < infinity || !solid.is_convex || regions_[floor].leash.swing > 0) return false;
  const auto& halfspace = Access::geometry(solid.shape)->as<Halfspace>();
  return dot(halfspace.normal(), frame.to_own(balls_[other].centre)) - halfspace.offset() >
         balls_[other].radius + regions_[floor].leash.travel;
}

std::uint32_t Neighbours::start_touch(std::uint64_t slots, std::span<const Solid> solids) {
  if (spare_.empty()) {
    spare_.push_back(static_cast<std::uint32_t>(touches_.size()));
    touches_.emplace_back();
  }
  const std::uint32_t index = spare_.back();
  spare_.pop_back();
  Touch& touch = touches_[index];
  touch.a = static_cast<std::uint32_t>(slots >> 32);
  touch.b = static_cast<std::uint32_t>(slots);
  if (solids[touch.b].reach > solids[touch.a].reach) std::swap(touch.a, touch.b);
  touch.id_a = solids[touch.a].id;
  touch.id_b = solids[touch.b].id;
  touch.touching = false;
  touch.load = {};
  touch.patch.reset();
  return index;
}

// Lists in `found_` the near pairs for which wanted(a, b).
template <class Wanted>
void Neighbours::find(std::span<const Solid> solids, std::span<const Motion> motions,
                      const World& world, Wanted wanted) {
  if (cramped_) update_broad_phase();
  const NumberPairs& candidates = broad_.pairs();
  found_.resize(candidates.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const auto [a, b] = candidates[i];
    if (!wanted(a, b)) continue;
    const Vec3 step = balls_[b].centre - balls_[a].centre;
    const double reach = balls_[a].radius + balls_[b].radius;
    found_[count] = std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
    count += dot(step, step) <= reach * reach ? 1 : 0;
  }
  found_.resize(count);
  std::erase_if(found_, [&](std::uint64_t slots) {
    const auto a = static_cast<std::uint32_t>(slots >> 32), b = static_cast<std::uint32_t>(slots);
    if (!overlap(regions_[a].box, regions_[b].box)) return true;
    const Solid &first = solids[a], &second = solids[b];
    return !(first.is_dynamic() || second.is_dynamic()) || (first.group & second.mask) == 0 ||
           (second.group & first.mask) == 0 || clears_floor(a, first, motions[a].frame, b) ||
           clears_floor(b, second, motions[b].frame, a) ||
           (first.has_exclusions && world.is_ignored(first.id, second.id));
  });
  std::ranges::sort(found_);
}

bool Neighbours::search_more(std::span<const Solid> solids, std::span<const Motion> motions,
                             const World& world, const ChangeList& grown) {
  find(solids, motions, world,
       [&](std::uint32_t a, std::uint32_t b) { return grown.has(a) || grown.has(b); });
  std::erase_if(found_, [this](std::uint64_t slots) {
    return std::ranges::binary_search(pairs_, slots, {}, &Pair::slots);
  });
  if (found_.empty()) return false;
  merged_.clear();
  auto fresh = found_.begin();
  const auto add_before = [&](std::uint64_t limit) {
    for (; fresh != found_.end() && *fresh < limit; ++fresh)
      merged_.push_back({*fresh, start_touch(*fresh, solids), true});
  };
  for (const Pair& pair : pairs_) {
    add_before(pair.slots);
    merged_.push_back({pair.slots, pair.touch, false});
  }
  add_before(~std::uint64_t{0});
  pairs_.swap(merged_);
  return true;
}

void Neighbours::search(std::span<const Solid> solids, std::span<const Motion> motions,
                        const World& world, std::vector<BodyPair>& parted) {
  find(solids, motions, world, [](std::uint32_t, std::uint32_t) { return true; });
  const auto end = [&](const Pair& pair) {
    const Touch& touch = touches_[pair.touch];
    if (touch.touching) parted.push_back(ordered(touch.id_a, touch.id_b));
    spare_.push_back(pair.touch);
  };
  const auto is_stale = [&](const Touch& touch) {
    return touch.id_a != solids[touch.a].id || touch.id_b != solids[touch.b].id;
  };
  merged_.clear();
  auto old = pairs_.begin();
  for (const std::uint64_t slots : found_) {
    while (old != pairs_.end() &&
           (old->slots < slots || (old->slots == slots && is_stale(touches_[old->touch]))))
      end(*old++);
    const bool known = old != pairs_.end() && old->slots == slots;
    merged_.push_back({slots, known ? (old++)->touch : start_touch(slots, solids), !known});
  }
  std::for_each(old, pairs_.end(), end);
  pairs_.swap(merged_);
}

}  // namespace abut::detail::rigid
