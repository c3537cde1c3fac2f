#include "shape/solid_moments.hpp"

#include "curved/skin.hpp"

namespace abut::detail {

// What triangles cut off a smooth wall is a series in even powers of their size, so Romberg's
// extrapolation from the faces, their quarters and their sixteenths leaves the sixth power.
Moments solid_moments(const Formula& formula, const Aabb& bounds) {
  const double size = max_norm(bounds.hi - bounds.lo), tolerance = 5e-4 * size;
  if (!(size > 0 && size < infinity)) return {};
  Skin skin(find_patchwork(formula, widened(bounds, size / 50), tolerance, {}), tolerance);
  skin.refine({});
  Moments sum{.origin = (bounds.lo + bounds.hi) / 2};
  std::array levels{sum, sum, sum};
  skin.for_quarters(2, [&](int level, const Corners& face) { levels[level].add_cone_over(face); });
  constexpr std::array weights{1.0 / 45, -20.0 / 45, 64.0 / 45};
  for (int i = 0; i < 3; ++i) {
    sum.volume += levels[i].volume * weights[i];
    sum.first = sum.first + levels[i].first * weights[i];
    for (int k = 0; k < 3; ++k) {
      sum.second.row[k] = sum.second.row[k] + levels[i].second.row[k] * weights[i];
    }
  }
  return sum;
}

}  // namespace abut::detail
