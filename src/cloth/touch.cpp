#include "cloth/touch.hpp"

namespace abut::detail::drape {

template <class Give>
void TouchSolver::solve_one(Touch& touch, double recovery, Give inverse_mass) const {
  Solid* const solid = touch.solid == no_index ? nullptr : &solids_[touch.solid];
  touch.gap = std::min(touch.gap + recovery * touch.thickness, touch.thickness);
  const Vec3 now = touch.sum(places_), normal = touch.normal;
  touch.slack = dot(normal, solid != nullptr ? now - solid->moved.at(touch.arm) : now) -
                touch.level - touch.gap;
  if (touch.slack >= 0) return;

  std::array<double, 4> share;
  double give = 0, most = 0;
  for (int i = 0; i < touch.count; ++i) {
    const double own = inverse_mass(touch.particle[i]);
    share[i] = own * touch.weight[i];
    give += share[i] * touch.weight[i];
    most = std::max(most, own);
  }
  // Where pins have nearly all the weight, the rest must not move far to make up for them.
  give = std::max(give, most / 16);
  const bool yields = solid != nullptr && solid->has_mass();
  if (give == 0 && !yields) return;

  const double load = -touch.slack / (yields ? give + solid->give(touch.arm, normal) : give);
  Vec3 push = normal * load;
  if (touch.friction > 0) {
    Vec3 slip = now - touch.sum(before_);
    if (solid != nullptr) slip = slip - solid->pace.at(touch.arm);
    slip = slip - normal * dot(normal, slip);
    if (const double size = length(slip); size > least_size) {
      const double across = yields ? give + solid->give(touch.arm, slip / size) : give;
      push = push - slip * (std::min(size, touch.friction * load * across) / (size * across));
    }
  }
  for (int i = 0; i < touch.count; ++i)
    places_[touch.particle[i]] = places_[touch.particle[i]] + push * share[i];
  if (yields) solid->push(touch.arm, -push, seconds_);
}

void TouchSolver::solve(std::span<Touch> touches, double recovery) const {
  for (Touch& touch : touches)
    solve_one(touch, recovery, [this](Index i) { return fabric_.inverse_mass[i]; });
}

void TouchSolver::solve_backed(std::span<Touch> touches, double recovery,
                               std::span<const Touch> floors,
                               std::span<const Index> floor_of) const {
  // At a wider angle than 45 degrees the particle slides out from between the two.
  constexpr double opposed = -0.7, snug = 0.1;
  for (Touch& touch : touches) {
    solve_one(touch, recovery, [&](Index i) {
      const Touch* const floor = floor_of[i] == no_index ? nullptr : &floors[floor_of[i]];
      const bool firm = floor != nullptr && floor->slack < snug * floor->thickness &&
                        dot(floor->normal, touch.normal) < opposed;
      return firm ? 0 : fabric_.inverse_mass[i];
    });
  }
}

}  // namespace abut::detail::drape
