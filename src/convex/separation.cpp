#include "convex/separation.hpp"

#include "convex/epa.hpp"
#include "convex/polish.hpp"

namespace abut::detail {
namespace {

// On curved cores GJK gains only a bit or two a step, so it hands over to Newton's method as soon
// as it seems to have found the pieces in contact, and goes on further each time that fails.
void find_nearest(const Difference& difference, Gjk& gjk, Gjk::Goal goal) {
  const double finest = goal.precision;
  if (difference.is_curved()) {
    const double size = std::max(difference.a().size(), difference.b().size()) * difference.scale();
    for (goal.precision = size / 16; goal.precision > finest; goal.precision /= 16) {
      const bool going = gjk.run(goal);
      if (gjk.distance <= goal.inside || gjk.plane.gap > goal.beyond) return;
      if (gjk.plane.gap > 0 && polish(difference, gjk.simplex, gjk.plane)) return;
      if (!going) return;
    }
  }
  goal.precision = finest;
  gjk.run(goal);
}

CoreGap searched_gap(const Difference& difference, const SeparationGoal& goal,
                     SimplexMemory* memory) {
  const double scale = difference.scale(), error = difference.error();
  const double radii = (difference.a().radius + difference.b().radius) * scale;
  Gjk gjk(difference, memory);
  find_nearest(difference, gjk,
               {error, goal.beyond * scale + radii + 2 * error, goal.depth ? 0 : radii});
  if (memory != nullptr) gjk.remember(*memory);
  Vertex nearest = gjk.simplex.blend();
  double upper = gjk.simplex.count == 4 ? 0 : length(nearest.at);
  // Very near a curved surface the simplex may grow too thin to steer by. A polytope never does.
  const bool may_be_apart = upper > radii + 2 * error;
  if (!(goal.depth || may_be_apart) || gjk.plane.gap > error ||
      upper - gjk.plane.gap <= 2 * error) {
    return {nearest, gjk.plane, upper, upper};
  }
  const double wanted = goal.tolerance * scale - 3 * error;
  const double precision = std::max(may_be_apart ? std::min(wanted, upper / 4) : wanted, error);
  const double depth = expand_polytope(difference, precision, gjk.simplex, gjk.plane);
  if (difference.is_curved()) polish(difference, gjk.simplex, gjk.plane);
  nearest = gjk.simplex.blend();
  upper = depth > 0 ? -depth : std::min(upper, length(nearest.at));
  return {nearest, gjk.plane, goal.depth ? std::min(gjk.plane.gap, upper) : upper, upper};
}

}  // namespace

bool convex_within(const Difference& difference, double margin, SimplexMemory* memory) {
  const double limit = core_limit(difference, margin);
  if (memory != nullptr && memory->count > 0 && memory->count < 4) {
    const Vertex lowest = difference.lowest(memory->normal, memory->pieces[0]);
    if (dot(memory->normal, lowest.at) > limit) return false;
  }
  Gjk gjk(difference, memory);
  const bool settled = gjk.run({0, limit, limit});
  if (memory != nullptr) gjk.remember(*memory);
  if (settled) return gjk.plane.gap <= limit;
  return separate(difference, {default_tolerance(difference), false, margin}, nullptr).lower <=
         margin;
}

Separation separate(const Difference& difference, const SeparationGoal& goal,
                    SimplexMemory* memory) {
  return separation_from(difference, searched_gap(difference, goal, memory), goal.depth);
}

}  // namespace abut::detail
