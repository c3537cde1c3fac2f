#include "convex/workloads.hpp"

#include "abut/query.hpp"
#include "math/vector.hpp"
#include "support/random.hpp"

namespace abut::bench {

Body fibonacci_hull(int count) {
  std::vector<Vec3> points(count);
  for (int i = 0; i < count; ++i) {
    const Vec3 d = detail::spread_direction(i, count);
    points[i] = {d.x * half_axes.x, d.y * half_axes.y, d.z * half_axes.z};
  }
  return {tessellate(convex(points))};
}

std::vector<Trial> convex_trials(const Shape& shape, Query query, bool coherent) {
  testing::Random random(6);
  std::vector<Trial> trials(1000);
  Pose turn, step;
  Vec3 way, drift;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (!coherent || i % 250 == 0) {
      const Vec3 axis = random.direction() * std::tan(std::numbers::pi / 360);
      step = Pose({}, {1, axis.x, axis.y, axis.z});
      turn = random.pose(0);
      way = random.direction();
      drift = detail::unit(cross(way, random.direction()));
    }
    turn = step * turn;
    way = detail::unit(way + cross(drift, way) * 0.005);
    const double phase = coherent ? 0.04 * static_cast<double>(i) : random.real(0, 1000);
    const double size = 0.001 + 0.049 * std::abs(std::sin(phase));
    const bool overlap =
        query == Query::penetration || (query == Query::collide && std::sin(phase) < 0);
    double in = 0, out = 3;
    for (int halving = 0; halving < 20; ++halving) {
      const double middle = (in + out) / 2;
      const double gap = contact(shape, {}, shape, Pose(way * middle) * turn).signed_distance;
      (gap < (overlap ? -size : size) ? in : out) = middle;
    }
    trials[i].pose = Pose(way * out) * turn;
  }
  return trials;
}

}  // namespace abut::bench
