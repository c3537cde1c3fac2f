#include "convex/separation.hpp"

#include "convex/epa.hpp"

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

}  // namespace

bool convex_within(const Difference& difference, double margin, SimplexMemory* memory) {
  const double reach =
      (margin + difference.a().radius + difference.b().radius) * difference.scale();
  const double limit = reach * (1 + 4 * roundoff) + difference.error();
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
  const double scale = difference.scale(), error = difference.error();
  const double radius_a = difference.a().radius, radii = radius_a + difference.b().radius;
  Gjk gjk(difference, memory);
  find_nearest(difference, gjk,
               {error, (goal.beyond + radii) * scale + 2 * error, goal.depth ? 0 : radii * scale});
  if (memory != nullptr) gjk.remember(*memory);

  Vertex nearest = gjk.simplex.blend();
  double upper = gjk.simplex.count == 4 ? 0 : length(nearest.at), distance = upper;
  // Very near a curved surface the simplex may grow too thin to steer by. A polytope never does.
  const bool may_be_apart = upper > radii * scale + 2 * error;
  if ((goal.depth || may_be_apart) && gjk.plane.gap <= error && upper - gjk.plane.gap > 2 * error) {
    const double wanted = goal.tolerance * scale - 3 * error;
    const double precision = std::max(may_be_apart ? std::min(wanted, upper / 4) : wanted, error);
    const double depth = expand_polytope(difference, precision, gjk.simplex, gjk.plane);
    if (difference.is_curved()) polish(difference, gjk.simplex, gjk.plane);
    nearest = gjk.simplex.blend();
    upper = depth > 0 ? -depth : std::min(upper, length(nearest.at));
    distance = goal.depth ? std::min(gjk.plane.gap, upper) : upper;
  }
  // Without a normal to report, the radii go along the line that `upper` was measured on.
  const Vec3 normal = !goal.depth && upper > error ? nearest.at / upper : gjk.plane.normal;
  const Vec3 point_a = nearest.on_a + normal * radius_a;
  const Vec3 point_b = nearest.on_a + nearest.at / scale - normal * difference.b().radius;
  Separation result{distance / scale - radii,
                    (std::min(gjk.plane.gap, distance) - error) / scale - radii,
                    (upper + error) / scale - radii,
                    normal,
                    point_a,
                    point_b};
  if (!goal.depth && result.lower <= 0) {
    // Where the radii bridge the gap between the cores, both shapes hold this point.
    result.point_a = result.point_b =
        nearest.on_a + nearest.at / scale * (radii > 0 ? radius_a / radii : 0);
  }
  return result;
}

}  // namespace abut::detail
