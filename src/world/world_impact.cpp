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
  EarliestImpact(const WorldImpactOptions& options, int threads)
      : options_{options.tolerance, options.margin, nullptr, threads},
        skip_touching_(options.skip_touching) {
    check_options(options_);
  }

  // Whether this pair is now the earliest.
  bool offer(const CheckedSweep& a, const CheckedSweep& b, double until = 1) {
    if (impact && impact->time == 0) return false;
    Findings findings(Findings::Wanted::first, impact ? impact->time : until);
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
  world.locator.search(
      world.bodies, 0, [&](const Aabb& other) { return overlap(box, other) ? 0.0 : 1.0; },
      [&](std::uint32_t slot) {
        visit(slot);
        return 0.0;
      });
}

// The bodies of a world, with the motions that some are given.
class MovingBodies {
 public:
  using Slots = std::array<std::uint32_t, 2>;

  MovingBodies(const WorldState& world, std::span<const BodyMotion> motions,
               const WorldImpactOptions& options)
      : world_(world),
        motions_(motions),
        options_(options),
        motion_of_(world.bodies.slot_count(), at_rest) {
    for (std::uint32_t i = 0; i < motions.size(); ++i) {
      const std::uint32_t slot = world.bodies.slot_of(motions[i].body);
      if (motion_of_[slot] != at_rest)
        throw Error(
            fmt::format("motions[{}] is for the same body as motions[{}]", i, motion_of_[slot]));
      motion_of_[slot] = i;
      try {
        add_moving(slot);
      } catch (const Error& error) {
        throw Error(fmt::format("motions[{}]: {}", i, error.what()));
      }
    }
  }

  Sweep sweep_of(std::uint32_t slot) const {
    const Body& body = world_.bodies[slot];
    if (motion_of_[slot] == at_rest) return {body.shape, body.pose};
    const BodyMotion& motion = motions_[motion_of_[slot]];
    return {body.shape, body.pose, motion.end_pose, motion.end_shape, motion.velocity};
  }

  // The time that the median body takes to go twice its own width, if there are many.
  double first_horizon() {
    constexpr std::size_t few = 32;
    if (crossing_times_.size() <= few) return 1;
    const auto median = crossing_times_.begin() + std::ssize(crossing_times_) / 2;
    std::ranges::nth_element(crossing_times_, median);
    return std::clamp(2 * *median, 0x1p-12, 1.0);
  }

  // The pairs that may meet by `until`, sorted.
  std::vector<Slots> pairs_by(double until) const {
    std::vector<Aabb> boxes;
    boxes.reserve(moving_.size());
    for (const std::uint32_t slot : moving_)
      boxes.push_back(CheckedSweep(sweep_of(slot), "").bounds(options_.margin, until));
    std::vector<Slots> pairs;
    const auto add = [&](std::uint32_t a, std::uint32_t b) {
      if (world_.bodies.may_pair(a, b)) pairs.push_back({std::min(a, b), std::max(a, b)});
    };
    for (const auto [i, j] : pairs_in_range(boxes, 0)) add(moving_[i], moving_[j]);
    for (std::size_t i = 0; i < boxes.size() && motions_.size() < world_.bodies.size(); ++i) {
      visit_bodies_in(world_, boxes[i], [&](std::uint32_t slot) {
        if (motion_of_[slot] == at_rest && is_wanted(slot)) add(moving_[i], slot);
      });
    }
    std::ranges::sort(pairs);
    return pairs;
  }

 private:
  static constexpr std::uint32_t at_rest = ~std::uint32_t{0};

  bool is_wanted(std::uint32_t slot) const {
    return (world_.bodies[slot].group & options_.mask) != 0;
  }

  void add_moving(std::uint32_t slot) {
    const Sweep sweep = sweep_of(slot);
    const CheckedSweep checked(sweep, "");
    if (checked.geometry == nullptr || !is_wanted(slot)) return;
    moving_.push_back(slot);
    const Aabb& own = checked.geometry->own_bounds();
    const double speed = max_norm(checked.mover.velocity);
    crossing_times_.push_back(speed > 0 ? max_norm(own.hi - own.lo) / speed : infinity);
  }

  const WorldState& world_;
  std::span<const BodyMotion> motions_;
  const WorldImpactOptions& options_;
  std::vector<std::uint32_t> motion_of_, moving_;  // By slot, and the slots that take part.
  std::vector<double> crossing_times_;
};

}  // namespace
}  // namespace abut::detail

namespace abut {

// The boxes of long sweeps all overlap, so the search looks a short way ahead first.
std::optional<PairImpact> World::first_impact(std::span<const BodyMotion> motions,
                                              const WorldImpactOptions& options) const {
  const detail::Bodies& all = state().bodies;
  detail::EarliestImpact earliest(options, state().table.threads());
  detail::MovingBodies moving(state(), motions, options);
  for (double until = moving.first_horizon();; until = std::min(3 * until, 1.0)) {
    BodyPair first;
    for (const auto [a, b] : moving.pairs_by(until)) {
      if (earliest.offer({moving.sweep_of(a), ""}, {moving.sweep_of(b), ""}, until))
        first = {all.id(a), all.id(b)};
    }
    if (earliest.impact) return PairImpact{first, *earliest.impact};
    if (until == 1) return std::nullopt;
  }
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
