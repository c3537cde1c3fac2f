// The first impact in a world.

#include <fmt/core.h>

#include "abut/error.hpp"
#include "impact/impact.hpp"
#include "world/box_pairs.hpp"
#include "world/world_state.hpp"

namespace abut::detail {
namespace {

// The earliest impact among the pairs that it is given. Of equal times it keeps the first.
class EarliestImpact {
 public:
  explicit EarliestImpact(const WorldImpactOptions& options, int threads)
      : options_{options.tolerance, options.margin, nullptr, threads},
        skip_touching_(options.skip_touching) {
    check_options(options_);
  }

  // Whether this pair is now the earliest.
  bool offer(const CheckedSweep& a, const CheckedSweep& b) {
    if (impact && impact->time == 0) return false;
    Findings findings(Findings::Wanted::first, impact ? impact->time : 1);
    find_impacts(a, b, options_, findings);
    const std::optional<Impact>& found = findings.first();
    if (!found || (skip_touching_ && found->time == 0) || (impact && found->time == impact->time))
      return false;
    impact = found;
    return true;
  }

  std::optional<Impact> impact;

 private:
  ImpactOptions options_;
  bool skip_touching_;
};

template <class Visit>
void visit_bodies_in(const WorldState& world, const Aabb& box, Visit visit) {
  if (box.lo.x > box.hi.x) return;  // An empty box would overlap one that has no bounds.
  world.locator.search(
      world.bodies, 0, [&](const Aabb& other) { return overlap(box, other) ? 0.0 : 1.0; },
      [&](std::uint32_t slot) {
        visit(slot);
        return 0.0;
      });
}

}  // namespace
}  // namespace abut::detail

namespace abut {

std::optional<PairImpact> World::first_impact(std::span<const BodyMotion> motions,
                                              const WorldImpactOptions& options) const {
  const detail::Bodies& all = state().bodies;
  detail::EarliestImpact earliest(options, state().table.threads());
  constexpr std::uint32_t at_rest = ~std::uint32_t{0};
  std::vector<std::uint32_t> motion_of(all.slot_count(), at_rest), slots;
  const auto sweep_of = [&](std::uint32_t slot) {
    Sweep sweep{all[slot].shape, all[slot].pose};
    if (motion_of[slot] == at_rest) return sweep;
    const BodyMotion& motion = motions[motion_of[slot]];
    return Sweep{sweep.shape, sweep.pose, motion.end_pose, motion.end_shape, motion.velocity};
  };
  std::vector<Aabb> boxes;
  for (std::uint32_t i = 0; i < motions.size(); ++i) {
    const std::uint32_t slot = slots.emplace_back(all.slot_of(motions[i].body));
    if (motion_of[slot] != at_rest)
      throw Error(
          fmt::format("motions[{}] is for the same body as motions[{}]", i, motion_of[slot]));
    motion_of[slot] = i;
    const Sweep sweep = sweep_of(slot);
    try {
      const detail::CheckedSweep checked(sweep, "");
      const bool takes_part = checked.geometry != nullptr && (all[slot].group & options.mask) != 0;
      boxes.push_back(takes_part ? checked.bounds(options.margin) : detail::empty_box);
    } catch (const Error& error) {
      throw Error(fmt::format("motions[{}]: {}", i, error.what()));
    }
  }

  std::vector<std::array<std::uint32_t, 2>> pairs;
  const auto add = [&](std::uint32_t a, std::uint32_t b) {
    if (all.may_pair(a, b)) pairs.push_back({std::min(a, b), std::max(a, b)});
  };
  for (const auto [i, j] : detail::pairs_in_range(boxes, 0)) add(slots[i], slots[j]);
  for (std::size_t i = 0; i < motions.size() && motions.size() < all.size(); ++i) {
    detail::visit_bodies_in(state(), boxes[i], [&](std::uint32_t slot) {
      if (motion_of[slot] == at_rest && (all[slot].group & options.mask) != 0) add(slots[i], slot);
    });
  }
  std::ranges::sort(pairs);
  BodyPair first;
  for (const auto [a, b] : pairs) {
    if (earliest.offer({sweep_of(a), ""}, {sweep_of(b), ""})) first = {all.id(a), all.id(b)};
  }
  return earliest.impact ? std::optional(PairImpact{first, *earliest.impact}) : std::nullopt;
}

std::optional<BodyImpact> World::shape_cast(const Sweep& sweep,
                                            const WorldImpactOptions& options) const {
  const detail::Bodies& all = state().bodies;
  detail::EarliestImpact earliest(options, state().table.threads());
  const detail::CheckedSweep checked(sweep, "");
  if (checked.geometry == nullptr) return std::nullopt;
  std::vector<std::uint32_t> near;
  detail::visit_bodies_in(state(), checked.bounds(options.margin), [&](std::uint32_t slot) {
    if ((all[slot].group & options.mask) != 0) near.push_back(slot);
  });
  std::ranges::sort(near);
  BodyId first{};
  for (const std::uint32_t slot : near) {
    if (earliest.offer(checked, {Sweep{all[slot].shape, all[slot].pose}, ""})) first = all.id(slot);
  }
  return earliest.impact ? std::optional(BodyImpact{first, *earliest.impact}) : std::nullopt;
}

}  // namespace abut
