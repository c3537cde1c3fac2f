#include "curved/wall_bound.hpp"

#include "math/orientation.hpp"

namespace abut::detail {
namespace {

// The points with gradient · (x - origin) <= level.
std::optional<Fence> fence_of(Vec3 gradient, Vec3 origin, double level) {
  const double steepness = steepness_of(gradient);
  if (!(steepness > 0 && steepness < infinity && std::abs(level) < infinity)) return std::nullopt;
  return Fence{gradient / steepness, level / steepness + dot(gradient / steepness, origin)};
}

void add_fence(WallBound& bound, const std::optional<Fence>& fence) {
  if (fence) bound.fences[bound.count++] = *fence;
}

// The points as seen from a round wall's axis or centre, where the wall is a circle or a sphere.
class Sector {
 public:
  Sector(const Wall& wall, std::span<const Vec3> points, double blur) : wall_(wall) {
    thread_local std::vector<Spoke> spokes;
    spokes.resize(points.size());
    spokes_ = spokes;
    double longest = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Vec3 own = wall.to_own(points[i]);
      spokes[i] = {own, length(own), wall.radius_at(points[i]), {}};
      longest = std::max(longest, spokes[i].out);
      widest = std::max(widest, spokes[i].radius);
      highest_value = std::max(highest_value, spokes[i].out - spokes[i].radius);
    }
    // Where the two planes of a thin wedge meet, rounding puts corners well behind the axis.
    const double on_axis = std::min(0x1p22 * blur, longest / 16);
    for (Spoke& spoke : spokes) {
      spoke.way = spoke.out > on_axis ? spoke.own * (1 / spoke.out) : Vec3{};
      if (spoke.out == longest) first = spoke.way;
    }
    last = least_like(first);
    first = least_like(last);
    const Vec3 sum = first + last;
    middle = dot(sum, sum) > 1e-6 ? sum * (1 / length(sum)) : first;
    cosine = dot(middle, least_like(middle));
  }

  // The least of way · own - share · radius, which is linear.
  double lowest(Vec3 way, double share) const {
    double least = infinity;
    for (const Spoke& spoke : spokes_)
      least = std::min(least, dot(way, spoke.own) - share * spoke.radius);
    return least;
  }

  // The same for way · own - cosine · |own|, which is concave and so is least at a corner. Outside
  // the wall |own| is at least the radius, so this places a plane through the ends of the arc.
  double chord_offset() const {
    double least = infinity;
    for (const Spoke& spoke : spokes_)
      least = std::min(least, dot(middle, spoke.own) - cosine * spoke.out);
    return least;
  }

  // The points with sign · (way · own - share · radius - offset) <= 0.
  std::optional<Fence> fence(Vec3 way, double share, double offset, double sign) const {
    return fence_of(gradient(way, share) * sign, wall_.centre,
                    sign * (share * wall_.offset + offset));
  }

  Vec3 gradient(Vec3 way, double share) const {
    return transposed_times(wall_.metric, way) - wall_.normal * share;
  }

  Vec3 first{1, 0, 0}, last, middle;  // Two directions that are about the furthest apart.
  double cosine;                      // Of the widest angle from the middle one.
  double widest = 0, highest_value = -infinity;

 private:
  struct Spoke {
    Vec3 own;
    double out, radius;
    Vec3 way;
  };

  Vec3 least_like(Vec3 way) const {
    Vec3 best = way;
    double least = infinity;
    for (const Spoke& spoke : spokes_) {
      const double likeness = dot(way, spoke.way);
      if (likeness >= least || spoke.way == Vec3{}) continue;
      least = likeness;
      best = spoke.way;
    }
    return best;
  }

  const Wall& wall_;
  std::span<const Spoke> spokes_;
};

// The inside is convex, so tangent planes hold it, and the outside is held by a chord. Cuts go
// through the axis, so a cylinder is never divided along its length.
WallBound bound_round(const Wall& wall, bool outer, std::span<const Vec3> points, double blur) {
  const Sector sector(wall, points, blur);
  if (sector.highest_value < -blur) return {outer ? Truth::no : Truth::yes};
  WallBound bound;
  const auto is_clear_along = [&](Vec3 way) {
    if (sector.lowest(way, 1) > blur) return true;
    if (!outer) add_fence(bound, sector.fence(way, 1, 0, 1));
    return false;
  };
  bool clear = is_clear_along(sector.middle);
  for (int i = 0; i < 6 && sector.cosine < 0.5; ++i) {
    if (wall.metric.row[i / 2] != Vec3{})
      clear = clear || is_clear_along(Mat3().row[i / 2] * (i % 2 == 0 ? 1 : -1));
  }
  if (clear) return {outer ? Truth::yes : Truth::no};
  const Vec3 across = transposed_times(wall.metric, sector.first - sector.last);
  bound.halves = fence_of(across, wall.centre, 0).value_or(Fence{});
  if (sector.cosine <= 0) return bound;

  const double sag = sector.widest * (1 - sector.cosine);
  const double offset = outer ? sector.chord_offset() : 0;
  if (outer) add_fence(bound, sector.fence(sector.middle, sector.cosine, offset, -1));
  bound.excess = std::max(sag - offset, blur) / length(sector.gradient(sector.middle, 1));
  const double depth = outer ? sector.highest_value : -sector.lowest(sector.middle, 1);
  if (sector.cosine > 0.7 && depth > 8 * sag + 1024 * blur)
    bound.peel = sector.fence(sector.middle, 1, (outer ? 1 : -2) * (sag + 64 * blur), 1);
  return bound;
}

WallBound bound_function(const Wall& wall, const Expression& function, double sign,
                         std::span<const Vec3> points, double blur) {
  Aabb box = empty_box;
  for (const Vec3& point : points) box = including(box, wall.to_own(point));
  const Slope slope = function.slope_over(widened(box, blur));
  Interval linear{infinity, -infinity};
  for (const Vec3& point : points) {
    const double rise = dot(slope.gradient, wall.to_own(point) - slope.centre);
    linear = {std::min(linear.lo, rise), std::max(linear.hi, rise)};
  }
  const double steepness = steepness_of(slope.gradient), doubt = blur * steepness;
  const bool above = slope.range.lo > 0 || linear.lo + slope.rest.lo > doubt;
  if (above || slope.range.hi < 0 || linear.hi + slope.rest.hi < -doubt)
    return {above == (sign < 0) ? Truth::yes : Truth::no};

  WallBound bound;
  add_fence(bound, fence_of(transposed_times(wall.metric, slope.gradient) * sign,
                            wall.centre + transposed_times(wall.metric, slope.centre),
                            sign > 0 ? -slope.rest.lo : slope.rest.hi));
  if (bound.count > 0) bound.excess = std::max((slope.rest.hi - slope.rest.lo) / steepness, blur);
  // A product blames both its axes alike, however thin one has become.
  const bool has_blame = slope.rest.hi < infinity && max_norm(slope.blame) > 0;
  const Vec3 width = box.hi - box.lo;
  const int axis =
      longest_axis(has_blame ? componentwise(slope.blame / max_norm(slope.blame), width) : width);
  const Vec3 across = wall.metric.row[axis];
  bound.halves = {across, dot(across, wall.centre) + component(box.lo + box.hi, axis) / 2};
  return bound;
}

}  // namespace

WallBound bound_wall(const Wall& wall, bool outer, std::span<const Vec3> points, double blur) {
  return wall.function ? bound_function(wall, *wall.function, outer ? -1 : 1, points, blur)
                       : bound_round(wall, outer, points, blur);
}

}  // namespace abut::detail
