#include "convex/separation.hpp"

#include "convex/closed_form.hpp"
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

// The signed distance between the cores, in the Difference's unit and without its error.
struct CoreGap {
  Vertex nearest;
  Plane plane;
  double distance, upper;
};

std::optional<CoreGap> closed_form_gap(const Difference& difference) {
  const std::optional<Vertex> nearest = nearest_in_closed_form(difference);
  const double distance = nearest ? length(nearest->at) : 0;
  if (distance <= difference.error()) return std::nullopt;
  const Vec3 n = nearest->at * (1 / distance);
  const double gap = dot(n, difference.lowest(n).at);
  if (distance - gap > difference.error()) return std::nullopt;
  return CoreGap{*nearest, {n, gap}, distance, distance};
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
  const double reach =
      (margin + difference.a().radius + difference.b().radius) * difference.scale();
  const double limit = reach * (1 + 4 * roundoff) + difference.error();
  if (const std::optional<Vertex> nearest = nearest_in_closed_form(difference)) {
    const double square = dot(nearest->at, nearest->at);
    if (square <= limit * limit) return true;
    const Vec3 n = nearest->at * (1 / std::sqrt(square));
    if (dot(n, difference.lowest(n).at) > limit) return false;
  }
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
  std::optional<CoreGap> found = closed_form_gap(difference);
  if (!found) found = searched_gap(difference, goal, memory);
  const auto& [nearest, plane, distance, upper] = *found;
  const double unit = 1 / difference.scale(), error = difference.error();
  const double radius_a = difference.a().radius, radii = radius_a + difference.b().radius;
  // Without a normal to report, the radii go along the line that `upper` was measured on.
  const Vec3 normal =
      !goal.depth && radii > 0 && upper > error ? nearest.at * (1 / upper) : plane.normal;
  const Vec3 step = nearest.at * unit;
  Separation result{
      distance * unit - radii,          (std::min(plane.gap, distance) - error) * unit - radii,
      (upper + error) * unit - radii,   normal,
      nearest.on_a + normal * radius_a, nearest.on_a + step - normal * difference.b().radius};
  if (!goal.depth && result.lower <= 0) {
    // Where the radii bridge the gap between the cores, both shapes hold this point.
    result.point_a = result.point_b = nearest.on_a + step * (radii > 0 ? radius_a / radii : 0);
  }
  return result;
}

}  // namespace abut::detail
