#include "convex/ellipsoid_pair.hpp"

#include "math/principal.hpp"
#include "math/symmetric.hpp"

namespace abut::detail {
namespace {

Vec3 each_over(Vec3 v, Vec3 by) { return {v.x / by.x, v.y / by.y, v.z / by.z}; }

}  // namespace

EllipsoidPair::EllipsoidPair(Vec3 radii_a, Vec3 radii_b, const Placing& b_in_a)
    : size_(std::max(max_norm(radii_a), max_norm(radii_b))) {
  const auto thickened = [this](Vec3 given) {
    return highest(size_ > 0 ? given / size_ : Vec3{}, Vec3{1, 1, 1} * (16 * roundoff));
  };
  const Vec3 of_a = thickened(radii_a), of_b = thickened(radii_b);
  std::array<Vec3, 3> axes = transposed(b_in_a.rotation).row;
  for (int i = 0; i < 3; ++i) axes[i] = each_over(axes[i] * component(of_b, i), of_a);
  make_principal(axes);
  radii = {length(axes[0]), length(axes[1]), length(axes[2])};
  for (int i = 0; i < 3; ++i) axes[i] = axes[i] / component(radii, i);

  // The axes are square only to rounding, which a thin ellipsoid would magnify. So they are
  // inverted, not transposed.
  const double handedness = dot(axes[0], cross(axes[1], axes[2]));
  for (int i = 0; i < 3; ++i) {
    axes_.row[i] = componentwise(axes[i], of_a);
    duals_.row[i] = each_over(cross(axes[next(i)], axes[previous(i)]) / handedness, of_a);
  }

  // Concentric shapes have no direction of their own, and take that of a's shortest axis.
  const double shift = max_norm(b_in_a.offset);
  const Vec3 step = duals_ * (shift > 0 ? b_in_a.offset / shift
                                        : Mat3().row[longest_axis(each_over({1, 1, 1}, of_a))]);
  way = unit(step);
  stride_ = shift * length(step);
  apart = shift == 0 ? 0 : (size_ > 0 ? stride_ / size_ : infinity);
}

// With t = λ / (1 - λ), the point x = way / (1 + t · radii²) has opposite normals on the two, and
// the contact function is greatest where it needs the same scale of both. The ratio of those scales
// rises with t, in proportion for spheres, and is 1 between the inverses of the extreme radii.
EllipsoidPair::Tangency EllipsoidPair::tangency() const {
  constexpr int most_steps = 100;  // Halving the bracket's logarithm alone would take 60.
  const Vec3 squares = componentwise(radii, radii);
  double lo = 1 / radii.x, hi = 1 / radii.z, t = 1 / radii.y, last_step = infinity;
  Vec3 point;
  for (int step = 1;; ++step) {
    const Vec3 divisors = Vec3{1, 1, 1} + squares * t;
    point = each_over(way, divisors);
    const Vec3 from_b = componentwise(point, radii);
    const double of_a = dot(point, point), of_b = dot(from_b, from_b) * t * t;
    const double ratio = std::sqrt(of_b / of_a);
    (ratio < 1 ? lo : hi) = t;
    if (std::abs(ratio - 1) <= 8 * roundoff || hi <= lo * (1 + 8 * roundoff) || step == most_steps)
      break;
    const double slope = ratio * dot(from_b, each_over(from_b, divisors)) * (t / of_b + 1 / of_a);
    const double newton = t - (ratio - 1) / slope, change = std::abs(newton - t) / (newton + t);
    const bool trusted = newton > lo && newton < hi && change < last_step / 2;
    t = trusted ? newton : std::sqrt(lo * hi);
    last_step = trusted ? change : infinity;
  }
  return {apart * std::sqrt(dot(way, point) * t / (1 + t)), point};
}

Vec3 EllipsoidPair::normal_of(const Tangency& tangency) const {
  return unit(transposed_times(duals_, tangency.point));
}

}  // namespace abut::detail
