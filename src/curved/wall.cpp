#include "curved/wall.hpp"

namespace abut::detail {

Wall Wall::moved(const Placing& placing) const {
  Wall wall = *this;
  wall.normal = placing.rotation * normal;
  if (kind == Kind::plane) {
    wall.offset += dot(wall.normal, placing.offset);
  } else {
    wall.centre = placing.apply(centre);
    wall.metric = metric * transposed(placing.rotation);
  }
  return wall;
}

Jet Wall::at(Vec3 point) const {
  if (kind == Kind::plane) return {dot(normal, point) - offset, normal};
  const Vec3 own = to_own(point);
  if (function) {
    const Jet jet = function->at(own);
    return {jet.value, transposed_times(metric, jet.gradient)};
  }
  const double out = length(own);
  return {out - radius_at(point), out > 0 ? transposed_times(metric, own / out) - normal : Vec3{}};
}

Interval Wall::around(Vec3 point, double radius) const {
  radius += 16 * roundoff * (sum_norm(point - centre) + std::abs(offset) + radius);
  if (function) {
    const Vec3 own = to_own(point);
    return function->over(widened({own, own}, radius));
  }
  const double value = at(point).value, spread = radius * steepness();
  return {value - spread, value + spread};
}

}  // namespace abut::detail
