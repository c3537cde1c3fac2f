#include "convex/gjk.hpp"

#include <utility>

namespace abut::detail {

Gjk::Gjk(const Difference& difference, const SimplexMemory* memory) : difference_(difference) {
  if (memory == nullptr || memory->count == 0) {
    direction_ = difference.between_centres();
    guessing_ = difference.can_guess();
    return;
  }
  direction_ = memory->normal;
  if (difference.is_curved()) return;  // Its vertices have moved with the direction.
  for (int i = 0; i < memory->count; ++i)
    simplex.add(difference.lowest_of(memory->pieces[i], direction_));
  simplex.reduce();
  distance = length(simplex.nearest);
  hint_ = simplex.vertex[0].pieces;
}

// Between nearly parallel faces a step may turn the normal while the distance changes by less than
// rounding, so a few steps without progress are allowed.
[[gnu::flatten]] bool Gjk::run(const Goal& goal) {
  constexpr int most_steps = 256, most_stalls = 6;
  const double touching = difference_.error() / 16;
  for (;;) {
    if (distance <= goal.inside) return true;
    if (distance <= touching || steps_ >= most_steps || stalls_ >= most_stalls) return false;
    if (distance - plane.gap <= goal.precision) return true;
    ++steps_;
    // A guess that leads nearer is as good a step as any. Only a bound needs the true lowest point.
    Vertex vertex;
    bool leads_nearer = false;
    if (guessing_ && simplex.count > 0) {
      vertex = difference_.low(simplex.nearest);
      const double enough = std::min(distance - std::max(goal.precision, touching), goal.beyond);
      leads_nearer =
          dot(simplex.nearest, vertex.at) < distance * enough && !simplex.has(vertex.pieces);
      hint_ = vertex.pieces;
    }
    if (!leads_nearer) {
      if (simplex.count > 0) direction_ = simplex.nearest * (1 / distance);
      vertex = difference_.lowest(direction_, hint_);
      if (hint_.a != no_hint) hint_ = vertex.pieces;
      plane.keep_better(direction_, dot(direction_, vertex.at));
      if (distance - plane.gap <= goal.precision) return true;
      if (plane.gap > goal.beyond && simplex.count > 0) return true;
      if (!difference_.is_curved() && simplex.has(vertex.pieces)) return false;
    }
    simplex.add(vertex);
    simplex.reduce(true);
    const double before = std::exchange(distance, length(simplex.nearest));
    if (plane.gap > goal.beyond) return true;
    stalls_ += distance < before ? 0 : 1;
  }
}

void Gjk::remember(SimplexMemory& memory) const {
  memory.count = simplex.count;
  for (int i = 0; i < simplex.count; ++i) memory.pieces[i] = simplex.vertex[i].pieces;
  if (simplex.count > 0) memory.top = simplex.vertex[0].pieces;
  memory.normal = plane.gap > -infinity ? plane.normal : direction_;
}

}  // namespace abut::detail
